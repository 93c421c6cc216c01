import { formatCount } from "../../../platform/format-count.js";
import { formatTable, printable } from "../../../platform/tables/format-table.js";
import { type RelationsSummary, relationCautions } from "./relations-summary.js";

/** A finished run, for the terminal. */
export function formatRelations(summary: RelationsSummary): string {
  const { counts, byType, report } = summary;
  const rows = Object.entries({ ...counts, ...byType }).map(([name, count]) => [name, formatCount(count)]);
  const files = `Report: ${printable(report)}\nBeside it, medications.csv has a row for each patient's drug, and relations.csv one for each relation.`;
  return [formatTable(["found", "count"], rows), ...relationCautions(summary), files].join("\n\n");
}
