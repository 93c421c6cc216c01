import type { Finding, Target, TaskSettings } from "../engine/task.js";
import type { Note } from "../input/note.js";
import { append } from "../platform/collections.js";
import { asUnreadable, RefusedError } from "../platform/errors.js";
import { overlaps } from "../text/span.js";
import { addCounts, type Counts, precisionRecall, type Tally } from "./precision-recall.js";
import { inSplit, type Split, seededOrder } from "./split.js";

/** One thing to be answered. Cases that share a note share its id. */
export interface GoldCase {
  note: Note;
  target?: Target;
}

/** A case with the rows of its note, or those of its target if it has one. */
export interface Answered<Case> {
  gold: Case;
  rows: Finding[];
}

export interface GoldOptions extends TaskSettings {
  split?: Split;
  /** Keeps this many cases, the same ones each time. */
  limit?: number;
  /** Where the notes are, for gold that holds only ids and offsets. */
  notes?: string;
  /** Mixes in the ADE corpus's sentences that hold no adverse effect. */
  negatives?: boolean;
}

/** How the gold of a task of rows is read and scored. */
export interface Benchmark<Case extends GoldCase = GoldCase> {
  /** Every case. The caller splits them by `note.patient`, and applies any limit. */
  read(path: string, context: GoldOptions): Case[] | Promise<Case[]>;
  /** Finishes the cases once all paths are read, where one depends on the others. */
  settle?(all: Case[], context: GoldOptions): Case[];
  /** The gold answer as the task's own rows, to train on. */
  rowsOf(gold: Case): Finding[];
  /** What is counted and how, in a sentence. */
  description: string;
  /** A case's counts by group, which give precision, recall and F1, and which `compare` resamples. */
  tally(answered: Answered<Case>): Tally;
  /** The task's own scores, by name. `all` is the gold before any split or limit. */
  scores?(answered: Answered<Case>[], context: { all: Case[] }): Record<string, number>;
}

/** Notes that an encoder never saw, and how its answers to them are scored. */
export interface TestSet {
  description: string;
  notes: readonly Note[];
  targets?: ReadonlyMap<string, readonly Target[]>;
  /** Takes rows by note. The first score ranks the seeds. */
  score(rows: ReadonlyMap<string, Finding[]>): Record<string, number>;
}

const idOf = ({ note, target }: GoldCase): string => (target ? `${note.id} ${target.start}` : note.id);

/** A note that an earlier path has is left out, and one that has only its id is called by its own path too. */
async function readAll<Case extends GoldCase>(benchmark: Benchmark<Case>, paths: string[], context: GoldOptions) {
  const all: Case[] = [];
  for (const path of paths) {
    const taken = new Map(all.map(({ note }): [string, Note] => [note.id, note]));
    const cases = await (async () => benchmark.read(path, context))().catch((error) => {
      throw asUnreadable(error, path);
    });
    for (const each of cases) {
      const earlier = taken.get(each.note.id);
      if (!earlier) all.push(each);
      else if (earlier.text !== each.note.text)
        all.push({ ...each, note: { ...each.note, id: `${path}:${earlier.id}` } });
    }
  }
  return benchmark.settle?.(all, context) ?? all;
}

/** The cases of a split, with their notes and each note's targets. A `limit` keeps the same cases on every run. */
export async function readCases<Case extends GoldCase>(
  benchmark: Benchmark<Case>,
  gold: string | readonly string[],
  context: GoldOptions,
) {
  const { split = "all", limit } = context;
  const paths = [...new Set([gold].flat())];
  const all = await readAll(benchmark, paths, context);
  const own = inSplit(all, ({ note }) => note.patient, split);
  const kept = new Set(seededOrder(own.map(idOf), "limit").slice(0, limit));
  const cases = own.filter((each) => kept.has(idOf(each)));
  if (cases.length === 0) throw new RefusedError(`${paths.join(", ")} has no labelled cases in the split "${split}".`);
  const targets = new Map<string, Target[]>();
  for (const { note, target } of cases) if (target) append(targets, note.id, target);
  return { all, cases, targets, notes: [...new Map(cases.map(({ note }) => [note.id, note])).values()] };
}

export function poolTallies(tallies: readonly Tally[]): Map<string, Counts> {
  const pooled = new Map<string, Counts>();
  for (const [group, counts] of tallies.flatMap((tally) => [...tally])) {
    pooled.set(group, addCounts([counts, pooled.get(group) ?? {}]));
  }
  return pooled;
}

export function answerCases(cases: readonly GoldCase[], byNote: ReadonlyMap<string, Finding[]>): Answered<GoldCase>[] {
  return cases.map((gold) => {
    const { note, target } = gold;
    const rows = byNote.get(note.id) ?? [];
    return { gold, rows: target ? rows.filter((row) => row.target && overlaps(row.target, target)) : rows };
  });
}

/** Scores rows, given by note. The last group is "all". */
export function scoreCases(
  benchmark: Benchmark,
  rows: ReadonlyMap<string, Finding[]>,
  { all, cases }: { all: GoldCase[]; cases: readonly GoldCase[] },
) {
  const answered = answerCases(cases, rows);
  const pooled = poolTallies(answered.map(benchmark.tally));
  const counted = [...[...pooled].sort(([a], [b]) => (a < b ? -1 : 1)), ["all", addCounts(pooled.values())] as const];
  return {
    groups: counted.map(([group, counts]) => ({ group, ...counts, ...precisionRecall(counts) })),
    scores: benchmark.scores?.(answered, { all }) ?? {},
  };
}
