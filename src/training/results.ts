import type { WEIGHTS } from "../models/encoder/encoder-file.js";
import { mean, sum } from "../platform/collections.js";
import { counted, formatCount, formatTable, printable } from "../platform/format.js";

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/** The sample's standard deviation. One value has none. */
export function deviation(values: readonly number[]): number | undefined {
  const centre = mean(values);
  if (values.length < 2) return undefined;
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export interface TrainedVocabulary {
  size: number;
  notes: { training: number; heldOut: number };
  /** Tokens in a held-out note. The first is the new vocabulary's. */
  lengths: { vocabulary: string; mean: number; median: number }[];
}

export interface PretrainedModel {
  base?: string;
  parameters: number;
  notes: { training: number; heldOut: number };
  tokens: number;
  batch: number;
  /** Each with the loss on held-out sequences of its length, before and after the whole training. */
  phases: { length: number; steps: number; before: number; after: number }[];
  /** The step from which a checkpoint was resumed, or 0. */
  resumedAt: number;
}

export interface TrainedEncoder {
  task: string;
  base: string;
  /** What it can answer, where that is a fixed list. */
  answers?: string[];
  training: { notes: number; examples: number; tokens: number; epochs: number };
  heldOut: { notes: number; description: string };
  /** Of the eight-bit model, run in TypeScript on the held-out notes. */
  scores: { name: string; median: number; deviation?: number; bySeed: number[] }[];
  seeds: number[];
  /** The seed with the median score, so that the model is not one picked for its luck. */
  keptSeed: number;
  /** How far the outputs in TypeScript lie from PyTorch's. */
  agreement: Record<keyof typeof WEIGHTS, { largest: number; mean: number }>;
  /** Who labelled a student's notes, and how many labels gave no answer or were dropped by the cut statistic. */
  teacher?: { name: string; labels: number; ungrounded: number; cut: number };
}

const notesOf = ({ training, heldOut }: TrainedVocabulary["notes"]): string =>
  `${counted(training, "note")}, with ${formatCount(heldOut)} more held out by patient`;

const decimal = (score: number | undefined): string => score?.toFixed(3) ?? "";

export function formatVocabulary({ size, notes, lengths }: TrainedVocabulary): string {
  const rows = lengths.map(({ vocabulary, mean, median }, at) => [
    vocabulary,
    mean.toFixed(1),
    median,
    at === 0 ? "" : `${(100 * (1 - lengths[0].mean / mean)).toFixed(1)}%`,
  ]);
  const table = formatTable(["vocabulary", "mean length", "median length", "new is shorter by"], rows);
  return `Learnt ${counted(size, "token")} from ${notesOf(notes)}. Lengths are of those, in tokens.\n\n${table}`;
}

export function formatPretrained(model: PretrainedModel): string {
  const { base, parameters, notes, tokens, batch, phases, resumedAt } = model;
  const rows = phases.map(({ length, steps, before, after }) => [length, steps, decimal(before), decimal(after)]);
  return [
    `Trained ${counted(parameters, "parameter")} from ${printable(base ?? "scratch")} on ${counted(tokens, "token")} of ${notesOf(notes)}.`,
    `Each step took ${counted(batch, "sequence")}.${resumedAt > 0 ? ` Resumed after step ${formatCount(resumedAt)}.` : ""}\n`,
    formatTable(["length", "steps", "held-out loss before", "after"], rows),
  ].join("\n");
}

export function formatEncoder(encoder: TrainedEncoder): string {
  const { base, training, heldOut, scores, seeds, keptSeed, agreement, answers, teacher } = encoder;
  const rows = scores.map(({ name, median, deviation, bySeed }) => [
    name,
    ...[median, deviation, ...bySeed].map(decimal),
  ]);
  const lines = [
    teacher &&
      `${teacher.name} gave ${counted(teacher.labels, "label")}: ${formatCount(teacher.ungrounded)} had no grounded answer, and the cut statistic dropped ${formatCount(teacher.cut)}.`,
    `Fine-tuned ${base} on ${counted(training.notes, "note")} (${counted(training.tokens, "token")}), for ${counted(training.epochs, "epoch")}.`,
    answers && `It can answer only: ${answers.join(", ")}.`,
    `Scored on ${counted(heldOut.notes, "held-out note")}. ${heldOut.description}`,
  ];
  return [
    lines.flatMap((line) => (line ? printable(line) : [])).join("\n"),
    formatTable(["score", "median", "deviation", ...seeds.map((seed) => `seed ${seed}`)], rows),
    `Kept seed ${keptSeed}. Its outputs in TypeScript differ from PyTorch's by at most ${agreement.full.largest.toExponential(0)}, and in eight bits by ${agreement.quantised.mean.toPrecision(2)} on average.`,
  ].join("\n\n");
}
