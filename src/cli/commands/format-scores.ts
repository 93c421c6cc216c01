import type { Counts, PrecisionRecall } from "../../evaluation/precision-recall.js";
import { formatTable } from "../../platform/tables/format-table.js";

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
