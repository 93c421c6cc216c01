import { statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type Confusion, type PrecisionRecall, precisionRecall } from "../../../evaluation/precision-recall.js";
import { idsInSplit, type Split } from "../../../evaluation/split.js";
import type { NoteOptions } from "../../../input/note-options.js";
import { readOptOut } from "../../../input/read-opt-out.js";
import { mean } from "../../../platform/collections.js";
import { RefusedError, UnreadableError } from "../../../platform/errors.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { counted, formatTable, printable } from "../../../platform/format.js";
import { plainName } from "../../../platform/tables/find-header.js";
import { VERDICTS_FILE } from "../verdict-rows.js";
import { type GoldLabels, readGold } from "./read-gold.js";

/** A row of the n2c2 2018 track 1 scorer's table. */
export interface ScreeningScore {
  met: PrecisionRecall;
  notMet: PrecisionRecall;
  specificity: number;
  /** The mean of the two classes' F1. */
  overallF1: number;
  auc: number;
}

function emptyConfusion(): Confusion {
  return { truePositives: 0, falsePositives: 0, falseNegatives: 0, trueNegatives: 0 };
}

/** `met` is the positive class. */
export function scoreCriterion(counts: Confusion): ScreeningScore {
  const { falsePositives, falseNegatives, trueNegatives } = counts;
  const met = precisionRecall(counts);
  const notMet = precisionRecall({
    truePositives: trueNegatives,
    falsePositives: falseNegatives,
    falseNegatives: falsePositives,
  });
  return {
    met,
    notMet,
    specificity: notMet.recall,
    overallF1: (met.f1 + notMet.f1) / 2,
    auc: (met.recall + notMet.recall) / 2,
  };
}

function meanScore(scores: readonly ScreeningScore[]): ScreeningScore {
  const meanOf = (pick: (score: ScreeningScore) => number) => mean(scores.map(pick));
  const meanOfClass = (name: "met" | "notMet") => ({
    precision: meanOf((score) => score[name].precision),
    recall: meanOf((score) => score[name].recall),
    f1: meanOf((score) => score[name].f1),
  });
  return {
    met: meanOfClass("met"),
    notMet: meanOfClass("notMet"),
    specificity: meanOf((score) => score.specificity),
    overallF1: meanOf((score) => score.overallF1),
    auc: meanOf((score) => score.auc),
  };
}

const id = z.union([z.string(), z.int().transform(String)]);

// Another system's results can be scored too, so only the first three fields are needed.
const scoredRow = z.object({
  patient: id,
  criterion: z.string(),
  verdict: z.enum(["met", "not met", "unknown", "failed", "not asked"]),
  reason: z.string().default(""),
  evidence: z.array(z.looseObject({ note: id, date: z.string().nullish(), text: z.string() })).default([]),
});

export type ScoredRow = z.infer<typeof scoredRow>;

/** Streams the verdicts of a run, given its folder or the file itself. */
export async function* readVerdicts(run: string): AsyncGenerator<ScoredRow> {
  const path = statSync(run, { throwIfNoEntry: false })?.isDirectory() ? join(run, VERDICTS_FILE) : run;
  for await (const { line, value } of readJsonLines(path)) {
    const { data, error } = scoredRow.safeParse(value);
    if (error) throw new UnreadableError(path, `"${error.issues[0].path.join(".")}" is missing or not valid`, line);
    yield data;
  }
}

export interface Miss extends Pick<ScoredRow, "patient" | "criterion" | "reason" | "evidence"> {
  gold: "met" | "not met";
  verdict: ScoredRow["verdict"] | "missing";
}

export interface ScreeningScores {
  patients: number;
  /** Cells of the gold that were scored. */
  scored: number;
  unclear: number;
  /** Scored cells whose verdict was failed, not asked or missing. Each counts as wrong. */
  unanswered: number;
  criteria: (ScreeningScore & Confusion & { criterion: string })[];
  /** `micro.overallF1` is the measure by which n2c2 ranks systems. */
  micro: ScreeningScore & Confusion;
  macro: ScreeningScore;
  misses: Miss[];
}

const NO_VERDICT = {
  verdict: "missing",
  reason: "the run has no verdict",
  evidence: [] as ScoredRow["evidence"],
} as const;

/** Scores a run on the gold's labels for `patients`, as the n2c2 2018 track 1 scorer does. */
export async function scoreScreening(
  gold: GoldLabels,
  rows: AsyncIterable<ScoredRow> | Iterable<ScoredRow>,
  patients: ReadonlySet<string>,
): Promise<ScreeningScores> {
  const found = new Map<string, ScoredRow>();
  for await (const row of rows) {
    const key = plainName(row.criterion);
    if (!patients.has(row.patient) || !gold.criteria.has(key)) continue;
    if (found.has(`${key} ${row.patient}`))
      throw new RefusedError(`the run has two verdicts on ${row.criterion} for patient ${row.patient}`);
    found.set(`${key} ${row.patient}`, row);
  }
  if (found.size === 0) {
    throw new RefusedError(
      "the run has no verdict for any patient and criterion in the gold; check that the ids are the same",
    );
  }
  const pooled = emptyConfusion();
  const tally = { scored: 0, unclear: 0, unanswered: 0 };
  const criteria: ScreeningScores["criteria"] = [];
  const misses: Miss[] = [];
  for (const [key, criterion] of gold.criteria) {
    const counts = emptyConfusion();
    for (const [patient, labels] of gold.patients) {
      const label = patients.has(patient) ? labels.get(key) : undefined;
      if (label === "unclear") tally.unclear++;
      if (label === undefined || label === "unclear") continue;
      const { verdict, reason, evidence } = found.get(`${key} ${patient}`) ?? NO_VERDICT;
      const answer = verdict === "unknown" ? "not met" : verdict;
      const outcome = outcomeOf(label, answer === label);
      counts[outcome]++;
      pooled[outcome]++;
      tally.scored++;
      if (answer !== "met" && answer !== "not met") tally.unanswered++;
      if (answer !== label) misses.push({ patient, criterion, gold: label, verdict, reason, evidence });
    }
    if (Object.values(counts).some(Boolean)) criteria.push({ criterion, ...scoreCriterion(counts), ...counts });
  }
  const micro = { ...scoreCriterion(pooled), ...pooled };
  return { patients: patients.size, ...tally, criteria, micro, macro: meanScore(criteria), misses };
}

export interface ScreeningGoldOptions extends Pick<NoteOptions, "optOut" | "patientColumn" | "onWarning"> {
  /** The folder of a finished run. Without it, the gold's patients are screened first, into `out` if that is given. */
  run?: string;
  /** The notes to screen, by default the gold XML's own. */
  notes?: readonly string[];
  protocol?: string;
  split?: Split;
}

/** Every label must get a verdict, whoever has died or is ruled out. */
export const EVERYONE = { askAll: true, includeDeceased: true };

/** The held-out split's misses are not listed, so that it stays held out. */
export async function readScreeningGold(path: string, options: ScreeningGoldOptions) {
  const { split = "all", protocol = "n2c2-2018" } = options;
  const gold = await readGold(path, options.onWarning);
  const patients = idsInSplit(gold.labels.patients.keys(), split);
  const optOut = options.optOut === undefined ? undefined : await readOptOut(options.optOut, options.patientColumn);
  for (const patient of patients) if (optOut?.has(patient)) patients.delete(patient);
  if (patients.size === 0) throw new RefusedError(`the gold has too few patients for a ${split} split`);
  const input = options.notes ?? gold.notes;
  if (input.length === 0 && !options.run)
    throw new RefusedError("a table of labels holds no notes: give `notes`, or a finished run with `run`");
  async function score(run: string) {
    const scores = await scoreScreening(gold.labels, readVerdicts(run), patients);
    return { scores: split === "held-out" ? { ...scores, misses: [] } : scores };
  }
  return { input, options: { protocol, patients, ...EVERYONE }, about: {}, score };
}

export function outcomeOf(label: "met" | "not met", isRight: boolean): keyof Confusion {
  if (label === "met") return isRight ? "truePositives" : "falseNegatives";
  return isRight ? "trueNegatives" : "falsePositives";
}

const HEADER = [
  "criterion",
  "met P",
  "met R",
  "specificity",
  "met F1",
  "not met P",
  "not met R",
  "not met F1",
  "overall F1",
  "AUC",
];
const MISSES_SHOWN = 100;
const QUOTES_SHOWN = 3;
const LONGEST_QUOTE = 160;

function scoreRow(name: string, { met, notMet, specificity, overallF1, auc }: ScreeningScore): string[] {
  const figures = [
    met.precision,
    met.recall,
    specificity,
    met.f1,
    notMet.precision,
    notMet.recall,
    notMet.f1,
    overallF1,
    auc,
  ];
  return [name, ...figures.map((figure) => figure.toFixed(4))];
}

function missLines({ patient, criterion, gold, verdict, reason, evidence }: Miss): string[] {
  const quotes = evidence.slice(0, QUOTES_SHOWN).map(({ note, date, text }) => {
    const quote = text.replace(/\s+/g, " ");
    return `    ${note}, ${date ?? "undated"}: "${quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}...` : quote}"`;
  });
  return [`${criterion}, patient ${patient}: gold is ${gold}, verdict is ${verdict}`, `    ${reason}`, ...quotes].map(
    printable,
  );
}

/** The misses, then the official scorer's table, so that the score is the last thing on the screen. */
export function formatScreeningScores(scores: ScreeningScores): string {
  const { misses, criteria, micro, macro, unclear, unanswered } = scores;
  const rows = [
    ...criteria.map((score) => scoreRow(score.criterion, score)),
    scoreRow("micro", micro),
    scoreRow("macro", macro),
  ];
  const wrong = micro.falsePositives + micro.falseNegatives;
  const facts = [`${counted(scores.patients, "patient")}, ${counted(scores.scored, "label")} scored, ${wrong} wrong`];
  if (unanswered > 0) facts.push(`${unanswered} of those failed, not asked or missing`);
  if (unclear > 0) facts.push(`${unclear} unclear and not scored`);
  return [
    ...misses.slice(0, MISSES_SHOWN).flatMap(missLines),
    ...(misses.length > MISSES_SHOWN ? [`and ${misses.length - MISSES_SHOWN} more misses, which --json lists`] : []),
    ...(misses.length > 0 ? [""] : []),
    formatTable(HEADER, rows),
    "",
    `${facts.join("; ")}.`,
    `Overall micro F1: ${micro.overallF1.toFixed(4)}`,
  ].join("\n");
}
