import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { hashFile } from "../engine/manifest.js";
import type { NoteInput } from "../engine/open-notes.js";
import { readRows } from "../engine/rows/row-files.js";
import type { Encoding, Finding, TrainingNote } from "../engine/task.js";
import type { TestSet } from "../evaluation/benchmark.js";
import { precisionRecall } from "../evaluation/precision-recall.js";
import { seededOrder } from "../evaluation/split.js";
import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import type { NoteOptions } from "../input/note-options.js";
import { chooseEmbeddingModel } from "../models/embedding/choose-embedding-model.js";
import { type EmbeddingModel, type EmbeddingOptions, embedUnitVectors } from "../models/embedding/embedding-model.js";
import { groupBy, sum } from "../platform/collections.js";
import { RefusedError } from "../platform/errors.js";
import { readText } from "../platform/files/read-text.js";
import { parseObject } from "../platform/json.js";
import { builtInTask } from "../tasks/built-in-tasks.js";
import type { Training } from "../tasks/task.js";
import { type EncoderTrainingOptions, openTraining, trainEncoder } from "./finetune.js";
import type { TrainedEncoder } from "./results.js";
import { DEFAULTS, type TrainingOptions } from "./training-options.js";

const MOST_NEIGHBOURS = 20;

function distance(a: Float32Array, b: Float32Array): number {
  let squares = 0;
  for (let at = 0; at < a.length; at++) squares += (a[at] - b[at]) ** 2;
  return Math.sqrt(squares);
}

/**
 * For each item, by how many standard deviations its nearest neighbours disagree with its label more than chance would
 * have them. Low is clean. An item with which no neighbour disagrees has minus infinity.
 */
export function cutStatistic(items: readonly { vector: Float32Array; label: string }[]): number[] {
  const byLabel = groupBy(items, ({ label }) => label);
  // In a small group, twenty neighbours would be everyone.
  const count = Math.min(MOST_NEIGHBOURS, Math.ceil(Math.sqrt(items.length)));
  return items.map((item) => {
    const neighbours = items
      .filter((other) => other !== item)
      .map(({ vector, label }) => ({ weight: 1 / (1 + distance(item.vector, vector)), label }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, count);
    const weights = neighbours.map(({ weight }) => weight);
    const cut = sum(neighbours.map(({ weight, label }) => (label === item.label ? 0 : weight)));
    if (cut === 0) return Number.NEGATIVE_INFINITY;
    const share = (byLabel.get(item.label)?.length ?? 0) / items.length;
    const variance = share * (1 - share) * sum(weights.map((weight) => weight ** 2));
    return (cut - (1 - share) * sum(weights)) / Math.sqrt(variance);
  });
}

const CHARACTERS_BESIDE = 100;
/** Neighbours are sought within blocks of about this many labels, so that time grows only with their number. */
const BLOCK = 2000;

/** The words around what a row is about, or else the start of its note. */
function contextOf({ spans: [first], target = first }: Finding, text: string): string {
  const { start = 0, end = 10 * CHARACTERS_BESIDE } = target ?? {};
  const [from, to] = [Math.min(start, first?.start ?? start), Math.max(end, first?.end ?? end)];
  return text.slice(Math.max(0, from - CHARACTERS_BESIDE), to + CHARACTERS_BESIDE);
}

/** Marks as doubtful the rows that have no answer, and all but the cleanest `keep` of the rest. */
export async function selectLabels(
  trainSet: readonly TrainingNote[],
  encoding: Encoding,
  { keep, embedder, signal, onStep }: { keep: number; embedder: EmbeddingModel } & Omit<TrainingOptions, "out">,
) {
  const claims = trainSet.flatMap(({ rows, tagged: { note } }) =>
    rows.flatMap((row) => {
      const { group, label } = encoding.claimOf(row, note.text);
      return row.value === null || label === null ? [] : { row, text: note.text, group, label };
    }),
  );
  const scored: { row: Finding; score: number }[] = [];
  for (const group of keep < 1 ? groupBy(claims, (claim) => claim.group).values() : []) {
    if (group.every(({ label }) => label === group[0].label)) continue;
    const blocks = Math.ceil(group.length / BLOCK);
    for (let number = 0; number < blocks; number++) {
      onStep?.("Choosing labels", scored.length, claims.length);
      const block = group.filter((_, at) => at % blocks === number);
      const texts = block.map(({ row, text }) => contextOf(row, text));
      const vectors = await embedUnitVectors(embedder, texts, { purpose: "document", signal });
      const scores = cutStatistic(block.map(({ label }, at) => ({ label, vector: vectors[at] })));
      scored.push(...block.map(({ row }, at) => ({ row, score: scores[at] })));
    }
  }
  const worst = scored.filter(({ score }) => Number.isFinite(score)).sort((a, b) => b.score - a.score);
  const cut = worst.slice(0, Math.round((1 - keep) * claims.length));
  const kept = new Set(claims.map(({ row }) => row));
  for (const { row } of cut) kept.delete(row);
  const labels = trainSet.flatMap(({ rows }) => rows).length;
  return {
    selection: { labels, ungrounded: labels - claims.length, cut: cut.length },
    trainSet: trainSet.map(
      (sample): TrainingNote => ({
        ...sample,
        rows: sample.rows.filter((row) => kept.has(row)),
        doubtful: sample.rows.filter((row) => !kept.has(row)),
      }),
    ),
  };
}

/** Where there is no gold, the student is scored by its agreement with the teacher. */
export function agreementTest(trainSet: readonly TrainingNote[], { keysOf }: Encoding): TestSet {
  return {
    description: "Agreement with the teacher, which is not accuracy.",
    notes: trainSet.map(({ tagged }) => tagged.note),
    targets: new Map(trainSet.flatMap(({ tagged, targets }) => (targets ? [[tagged.note.id, targets]] : []))),
    score(rows) {
      const keysIn = (rowsOf: (sample: TrainingNote) => readonly Finding[]) =>
        new Set(
          trainSet.flatMap((sample) => {
            const { id } = sample.tagged.note;
            const unanswered = new Set(sample.rows.map(({ value, target }) => value === null && target?.start));
            return rowsOf(sample)
              .filter(({ value, target }) => value !== null && !(target && unanswered.has(target.start)))
              .flatMap((row) => keysOf(row).map((key) => `${id} ${key}`));
          }),
        );
      const taught = keysIn((sample) => sample.rows);
      const said = keysIn(({ tagged }) => rows.get(tagged.note.id) ?? []);
      const truePositives = [...said].filter((key) => taught.has(key)).length;
      const [falsePositives, falseNegatives] = [said, taught].map(({ size }) => size - truePositives);
      return { "F1 with the teacher": precisionRecall({ truePositives, falsePositives, falseNegatives }).f1 };
    },
  };
}

const MANIFEST = z.object({
  job: z.string(),
  reader: z.string(),
  model: z.object({ name: z.string() }).optional(),
  encoder: z.object({ name: z.string() }).optional(),
  input: z.looseObject({ paths: z.array(z.string()) }).optional(),
  inventory: z.string().optional(),
  hypothesis: z.string().optional(),
  counts: z.object({ notes: z.number() }),
  dropped: z.object({ absent: z.number(), fromExample: z.number() }).optional(),
  failedNotes: z.array(z.object({ note: z.string() })).default([]),
});

type FinishedRun = z.infer<typeof MANIFEST> & { folder: string; task: string };

export function readRun(folder: string): FinishedRun {
  const path = join(folder, "manifest.json");
  const written = existsSync(path) ? parseObject(readText(path)) : undefined;
  if (written?.job === "screen") {
    throw new RefusedError(
      "An encoder cannot screen. To distil one criterion, ask it with `extract inference --hypothesis`, and name that run.",
    );
  }
  const { data } = MANIFEST.safeParse(written);
  if (!data) throw new RefusedError(`${folder} is not the \`out\` of a finished \`extract\` or \`evaluate\`.`);
  return { ...data, folder, task: data.job.replace(/^extract /, "") };
}

/** The rows of those notes that the run is known to have read in full. */
export async function readLabels(run: FinishedRun, notes: readonly Note[]): Promise<Map<string, Finding[]>> {
  const { folder, task, counts, failedNotes } = run;
  const rows = await (builtInTask(task)?.readRows?.(folder, notes) ?? readRows(folder, task, notes));
  const failed = new Set(failedNotes.map(({ note }) => note));
  // A note with no rows is a true negative only if the run read it, which is known only if the counts agree.
  const areAllRead = notes.length === counts.notes;
  return new Map(
    notes.flatMap(({ id }) => {
      const found = rows.get(id) ?? [];
      return failed.has(id) || (found.length === 0 && !areAllRead) ? [] : [[id, found]];
    }),
  );
}

export interface DistillOptions extends EncoderTrainingOptions, NoteOptions, EmbeddingOptions {
  /** The run's notes, where they are no longer as its manifest has them. */
  input?: NoteInput;
  /** The run's YAML file, where its task is the user's own. */
  task?: string;
  /** Scores on this gold's held-out third. It also gives the notes of a run that `evaluate` made. */
  gold?: string;
  /** The share of labels to keep. 1 turns the cut statistic off. */
  keep?: number;
}

const SHARE_HELD_OUT = 0.1;

/** The run's notes, each with the teacher's rows. */
async function readTrainSet(run: FinishedRun, training: Training, { mapper }: Index, options: DistillOptions) {
  const { paths, ...asRead } = run.input ?? {};
  const input = options.input?.length ? options.input : paths;
  const known: Omit<TrainingNote, "rows">[] = [];
  if (input) {
    const chosen = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    const { notes } = training.openInput(input, { ...asRead, hypothesis: run.hypothesis, ...chosen });
    for await (const note of notes) known.push({ tagged: mapper.tag(note) });
  } else if (!options.gold) {
    throw new RefusedError(`${run.folder} does not say where its notes are. Name them after it, or give its \`gold\`.`);
  }
  const given = input || !options.gold ? known : (await training.readExamples([options.gold], {})).trainSet;
  const notes = given.map(({ tagged }) => tagged.note);
  const labels = await readLabels(run, notes);
  return given.flatMap(({ tagged, targets }): TrainingNote | [] => {
    const rows = labels.get(tagged.note.id);
    return rows ? { tagged, targets, rows } : [];
  });
}

/** Gold where there is some, and otherwise the teacher's own answers for a tenth of the patients. */
async function chooseTestSet(trainSet: readonly TrainingNote[], { readExamples, encoding }: Training, gold?: string) {
  if (gold) return (await readExamples([gold], { split: "held-out" })).testSet;
  const patients = seededOrder(
    trainSet.map(({ tagged }) => tagged.note.patient),
    "distill",
  );
  const aside = new Set(patients.slice(0, Math.ceil(patients.length * SHARE_HELD_OUT)));
  const unseen = trainSet.filter(({ tagged }) => aside.has(tagged.note.patient));
  return agreementTest(unseen, encoding);
}

/** Trains an encoder on the cleanest of a finished run's labels. */
export async function distill(folder: string, options: DistillOptions): Promise<TrainedEncoder> {
  const { keep = DEFAULTS.keep, inventory } = options;
  if (!(keep > 0 && keep <= 1)) throw new RefusedError("`keep` is a share above 0 and at most 1, such as 0.75.");
  const run = readRun(folder);
  if (run.inventory !== (inventory && hashFile(inventory))) {
    throw new RefusedError(`Give the same \`inventory\` as ${folder} was run with.`);
  }
  return trainEncoder(options, async (index) => {
    const training = await openTraining(options.task ?? run.task, index, options);
    const { task, encoding } = training;
    if (task !== run.task) throw new RefusedError(`${folder} is a run of "${run.task}", not of "${task}".`);
    const all = await readTrainSet(run, training, index, options);
    const testSet = await chooseTestSet(all, training, options.gold);
    const [patients, texts] = (["patient", "text"] as const).map(
      (key) => new Set(testSet.notes.map((note) => note[key])),
    );
    const taught = all.filter(({ tagged: { note } }) => !patients.has(note.patient) && !texts.has(note.text));
    const embedder = await chooseEmbeddingModel(options);
    const { trainSet, selection } = await selectLabels(taught, encoding, { ...options, keep, embedder });
    // What the resolver could not find in the note never became a row.
    const unwritten = (run.dropped?.absent ?? 0) + (run.dropped?.fromExample ?? 0);
    const teacher = {
      name: run.model?.name ?? run.encoder?.name ?? "The rules",
      labels: selection.labels + unwritten,
      ungrounded: selection.ungrounded + unwritten,
      cut: selection.cut,
    };
    return { task, encoding, trainSet, testSet, teacher };
  });
}
