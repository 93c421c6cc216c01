import { mean, sum } from "../../platform/collections.js";
import type { Confusion, PrecisionRecall, Tally } from "../precision-recall.js";
import { seededRandom } from "./seeded-random.js";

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

/** A value with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export type EstimatedScore = Record<keyof PrecisionRecall, Estimate>;

export interface Resampling {
  measure: Measure;
  resamples: number;
  seed: string;
}

export interface Bootstrapped {
  overall: EstimatedScore;
  /** The mean over the groups. */
  macroF1: Estimate;
  /** Undefined for a group in which there was nothing to score. */
  groups: (EstimatedScore | undefined)[];
  /** The overall F1 of each resample. Arms with one seed share their resamples, so these can be paired. */
  draws: number[];
}

const TAIL = 0.025;

/** The percentile interval. */
export function estimate(value: number, draws: readonly number[]): Estimate {
  const sorted = Float64Array.from(draws).sort();
  const outside = Math.max(Math.floor((sorted.length + 1) * TAIL) - 1, 0);
  return { value, low: sorted[outside], high: sorted[sorted.length - 1 - outside] };
}

const isScored = (counts: Confusion): boolean =>
  counts.truePositives + counts.falsePositives + counts.falseNegatives + counts.trueNegatives > 0;

/** Scores one arm's packed rows. Whole rows are resampled, since the errors within a patient or document go together. */
export function bootstrap(rows: readonly Int32Array[], { measure, resamples, seed }: Resampling): Bootstrapped {
  const scoreWith = (weights: Int32Array) => {
    const counts = sumRows(rows, weights);
    const groups = counts.slice(0, -1).map((group) => (isScored(group) ? measure(group) : undefined));
    const scored = groups.filter((score) => score !== undefined);

    return { groups, overall: measure(counts[counts.length - 1]), macroF1: mean(scored.map(({ f1 }) => f1)) };
  };
  const random = seededRandom(seed, "bootstrap");
  const weights = new Int32Array(rows.length);
  const observed = scoreWith(weights.fill(1));
  const draws = Array.from({ length: resamples }, () => {
    weights.fill(0);
    for (const _ of rows) weights[Math.floor(random() * rows.length)]++;
    return scoreWith(weights);
  });

  function estimateScore(score: PrecisionRecall, pick: (draw: typeof observed) => PrecisionRecall | undefined) {
    const scores = draws.map(pick).filter((drawn) => drawn !== undefined);
    const drawsOf = (key: keyof PrecisionRecall) => scores.map((drawn) => drawn[key]);
    const estimateOf = (key: keyof PrecisionRecall) => estimate(score[key], drawsOf(key));
    return { precision: estimateOf("precision"), recall: estimateOf("recall"), f1: estimateOf("f1") };
  }

  return {
    overall: estimateScore(observed.overall, ({ overall }) => overall),
    macroF1: estimate(
      observed.macroF1,
      draws.map(({ macroF1 }) => macroF1),
    ),
    groups: observed.groups.map((score, at) => score && estimateScore(score, ({ groups }) => groups[at])),
    draws: draws.map(({ overall }) => overall.f1),
  };
}
