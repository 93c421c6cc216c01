import { cautionsOf, type Shortfalls } from "../../../engine/pages/cautions-of.js";
import { formatCount, formatTable, printable } from "../../../platform/format.js";
import type { RelationType } from "../relation.js";

export const RELATION_FORMATS = ["brat", "fhir"] as const;

export type RelationFormat = (typeof RELATION_FORMATS)[number];

export interface RelationsSummary extends Shortfalls {
  counts: { patients: number; notes: number; drugs: number; relations: number };
  byType: Record<RelationType, number>;
  /** The report's path. */
  report: string;
}

export const relationCautions = (summary: RelationsSummary): string[] => cautionsOf(summary, "Drugs and values");

/** A finished run, for the terminal. */
export function formatRelations(summary: RelationsSummary): string {
  const { counts, byType, report } = summary;
  const rows = Object.entries({ ...counts, ...byType }).map(([name, count]) => [name, formatCount(count)]);
  const files = `Report: ${printable(report)}\nBeside it, medications.csv has a row for each patient's drug, and relations.csv one for each relation.`;
  return [formatTable(["found", "count"], rows), ...relationCautions(summary), files].join("\n\n");
}
