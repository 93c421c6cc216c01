import type { Dropped } from "../../models/asking/dropped.js";
import type { MatchGrade } from "../../models/asking/find-quote.js";
import type { Span } from "../../text/span.js";

/** What a prescription says of a drug. */
export const SIGNATURE_TYPES = ["Strength", "Dosage", "Form", "Route", "Frequency", "Duration"] as const;

export const RELATION_TYPES = [...SIGNATURE_TYPES, "Reason", "ADE"] as const;

export type SignatureType = (typeof SIGNATURE_TYPES)[number];

export type RelationType = (typeof RELATION_TYPES)[number];

export interface GradedSpan extends Span {
  /** Absent for the rules' spans, which are taken from the note itself. */
  match?: MatchGrade;
}

export interface Relation {
  type: RelationType;
  drug: GradedSpan;
  value: GradedSpan;
  decidedBy: "rules" | "model" | "encoder";
}

/** What a reader found in one note. Plain data, so that it can be stored or passed between threads. */
export interface Reading {
  /** Every drug mention, with or without relations, in the note's order. */
  drugs: GradedSpan[];
  relations: Relation[];
  /** Counts of the model's drugs and values that are not in the note, and were left out. */
  dropped?: Dropped;
  /** Set when a call went wrong, so that the reading is incomplete. `reply` is the model's, as it came. */
  failure?: { reason: string; reply?: string };
}
