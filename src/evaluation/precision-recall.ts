import { sum } from "../platform/collections.js";
import { formatTable } from "../platform/format.js";

export interface Counts {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
}

export interface Confusion extends Counts {
  trueNegatives: number;
}

/** One patient's or document's counts, by criterion or type. */
export type Tally = ReadonlyMap<string, Partial<Confusion>>;

export interface PrecisionRecall {
  precision: number;
  recall: number;
  f1: number;
}

/** A zero denominator gives 0, as in the n2c2 scorers. */
export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function precisionRecall({ truePositives, falsePositives, falseNegatives }: Counts): PrecisionRecall {
  const precision = ratio(truePositives, truePositives + falsePositives);
  const recall = ratio(truePositives, truePositives + falseNegatives);
  return { precision, recall, f1: ratio(2 * precision * recall, precision + recall) };
}

export function countShared<Item>(wanted: ReadonlySet<Item>, given: ReadonlySet<Item>): Counts {
  const shared = [...given].filter((item) => wanted.has(item)).length;
  return { truePositives: shared, falsePositives: given.size - shared, falseNegatives: wanted.size - shared };
}

export function addCounts(counts: Iterable<Partial<Counts>>): Counts {
  const all = [...counts];
  const total = (key: keyof Counts) => sum(all.map((each) => each[key] ?? 0));
  return {
    truePositives: total("truePositives"),
    falsePositives: total("falsePositives"),
    falseNegatives: total("falseNegatives"),
  };
}

/** A table of counts and scores, whose rows are named by their `label` field. */
export function formatScores<Label extends string>(
  label: Label,
  scores: readonly (Record<Label, string> & Counts & PrecisionRecall)[],
): string {
  const rows = scores.map((row) => [
    ...[row[label], row.truePositives, row.falsePositives, row.falseNegatives],
    ...[row.precision, row.recall, row.f1].map((score) => score.toFixed(3)),
  ]);
  return formatTable([label, "right", "spurious", "missed", "precision", "recall", "F1"], rows);
}
