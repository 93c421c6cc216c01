import type { InputFailure, Note } from "../../input/note.js";
import type { Span } from "../../text/span.js";

/** The three values of the logic. */
export type Answer = "met" | "not met" | "unknown";

/** A quote from a note. */
export interface Evidence extends Span {
  note: Note;
}

/** What was decided of a criterion, or of one part of its rule. */
export interface Part<Quote = Evidence> {
  verdict: Answer | "failed" | "not asked";
  decidedBy: "rules" | "model" | "default";
  reason: string;
  evidence: Quote[];
  /** For a rule that joins or negates others, theirs, in the protocol's order. */
  parts?: Part<Quote>[];
}

export interface Verdict<Quote = Evidence> extends Part<Quote> {
  patient: string;
  criterion: string;
  /** Someone must still check it, whatever the verdict: nothing has, or what was not read may overturn it. */
  open?: boolean;
  /** The model's reply as it came, kept where it could not be used. */
  reply?: string;
}

export interface RecordFailure extends InputFailure {
  /** The patient was screened on the rest. Unlike a lost note, this leaves open only the criteria that it bears on. */
  partlyRead?: boolean;
}

export interface ScreenedPatient {
  patient: string;
  /** In the protocol's order. */
  verdicts: Verdict[];
  /** The date of the newest note. */
  lastContact?: string;
  /** Rows or passages that could not be read. */
  unread?: RecordFailure;
}

/** A patient of whom nothing could be read fails every criterion, and so is ruled out by none. */
export function unscreened(patient: string, cause: string, criteria: readonly { id: string }[]): ScreenedPatient {
  const failed = { patient, verdict: "failed", decidedBy: "rules", reason: `not screened: ${cause}` } as const;
  return { patient, verdicts: criteria.map(({ id }) => ({ ...failed, criterion: id, evidence: [] })) };
}
