import type { Note } from "../../input/note.js";
import type { Span } from "../../text/span.js";

/** The three values of the logic. */
export type Answer = "met" | "not met" | "unknown";

/** A quote from a note. */
export interface Evidence extends Span {
  note: Note;
}

export interface Verdict {
  patient: string;
  criterion: string;
  verdict: Answer | "failed" | "not asked";
  decidedBy: "rules" | "model" | "default";
  reason: string;
  evidence: Evidence[];
  /** Someone must still check it, whatever the verdict: nothing has, or what was not read may overturn it. */
  open?: boolean;
  /** The model's reply as it came, kept where it could not be used. */
  reply?: string;
}

export interface ScreenedPatient {
  patient: string;
  /** In the protocol's order. */
  verdicts: Verdict[];
}
