import { sum } from "../../platform/collections.js";
import type { PrecisionRecall } from "../precision-recall.js";
import type { Confusion } from "../score-criterion.js";

/** One patient's or document's counts, by criterion or type. */
export type Tally = ReadonlyMap<string, Partial<Confusion>>;

/** A task's own score of pooled counts. */
export type Measure = (counts: Confusion) => PrecisionRecall;

const FIELDS = ["truePositives", "falsePositives", "falseNegatives", "trueNegatives"] as const;

/** The tallies as rows of numbers: the counts of each of the groups in turn, and then of all groups together. */
export function packTallies(tallies: readonly Tally[], groups: readonly string[]): Int32Array[] {
  return tallies.map((tally) =>
    Int32Array.from([...groups.flatMap((group) => pool([tally.get(group) ?? {}])), ...pool([...tally.values()])]),
  );
}

const pool = (counts: Partial<Confusion>[]): number[] =>
  FIELDS.map((field) => sum(counts.map((each) => each[field] ?? 0)));

/** The last group of each packed row. */
export const overallCounts = (rows: readonly Int32Array[]): Int32Array[] =>
  rows.map((row) => row.subarray(-FIELDS.length));

/** Adds up packed rows, each as many times as its weight, and gives the counts of each group. */
export function sumRows(rows: readonly Int32Array[], weights: ArrayLike<number>): Confusion[] {
  const total = new Int32Array(rows[0].length);
  for (let unit = 0; unit < rows.length; unit++) {
    const row = rows[unit];
    const weight = weights[unit];
    if (weight > 0) for (let at = 0; at < row.length; at++) total[at] += weight * row[at];
  }
  const groups: Confusion[] = [];
  for (let at = 0; at < total.length; at += FIELDS.length) {
    groups.push({
      truePositives: total[at],
      falsePositives: total[at + 1],
      falseNegatives: total[at + 2],
      trueNegatives: total[at + 3],
    });
  }
  return groups;
}
