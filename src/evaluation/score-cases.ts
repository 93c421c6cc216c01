import type { Row } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import { answerCases } from "./answer-cases.js";
import type { Benchmark, GoldCase } from "./benchmark.js";
import { poolTallies } from "./pool-tallies.js";
import { addCounts, precisionRecall } from "./precision-recall.js";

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
