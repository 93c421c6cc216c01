import type { Row } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import { overlaps } from "../text/span.js";
import type { Answered, Benchmark, GoldCase } from "./benchmark.js";
import type { Tally } from "./compare/tally.js";
import { addCounts, type Counts, precisionRecall } from "./precision-recall.js";

export function poolTallies(tallies: readonly Tally[]): Map<string, Counts> {
  const pooled = new Map<string, Counts>();
  for (const [group, counts] of tallies.flatMap((tally) => [...tally])) {
    pooled.set(group, addCounts([counts, pooled.get(group) ?? {}]));
  }
  return pooled;
}

export function answerCases(cases: readonly GoldCase[], byNote: ReadonlyMap<string, Row[]>): Answered<GoldCase>[] {
  return cases.map((gold) => {
    const { note, target } = gold;
    const rows = byNote.get(note.id) ?? [];
    return { gold, rows: target ? rows.filter((row) => row.target && overlaps(row.target, target)) : rows };
  });
}

/** Scores rows, given by note. The last group is "all". */
export function scoreCases(
  benchmark: Benchmark,
  rows: ReadonlyMap<string, Row[]>,
  { all, cases, index }: { all: GoldCase[]; cases: readonly GoldCase[]; index: Index },
) {
  const answered = answerCases(cases, rows);
  const pooled = poolTallies(answered.map((each) => benchmark.tally(each, index)));
  const counted = [...[...pooled].sort(([a], [b]) => (a < b ? -1 : 1)), ["all", addCounts(pooled.values())] as const];
  return {
    groups: counted.map(([group, counts]) => ({ group, ...counts, ...precisionRecall(counts) })),
    scores: benchmark.scores?.(answered, { index, all }) ?? {},
  };
}
