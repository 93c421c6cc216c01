import { cautionsOf, type Shortfalls } from "../../../engine/pages/cautions-of.js";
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
