import type { Answer } from "../verdict.js";

export const ANSWERS = ["met", "not met", "unknown"] as const satisfies Answer[];

export const LONGEST_COMMENT = 2000;

/** What a reviewer enters. A `verdict` of null withdraws the decision that stands. */
export interface Choice {
  patient: string;
  criterion: string;
  verdict: Answer | null;
  comment: string;
  /** The `id` of the decision that the reviewer was shown, or null for none. Without it, only one's own is replaced. */
  seen?: string | null;
}

/** A line of decisions.jsonl. The last one for a patient and criterion stands. */
export interface Decision extends Omit<Choice, "seen"> {
  action: "confirm" | "override" | "withdraw";
  /** The run's verdict, as the reviewer saw it. */
  was: string;
  by: string;
  at: string;
  protocolHash: string;
  evidenceHash: string;
  /** What the criterion was, since a new draft may give its id to another. 0.2.0 logged neither. */
  kind?: "inclusion" | "exclusion";
  question?: string;
  /** The `id` of the decision that stood before. */
  replaces?: string;
}

/** A decision that stands. Its `criterion` is today's id. */
export interface AppliedDecision extends Decision {
  id: string;
  verdict: Answer;
  /** The question, the run's verdict or its evidence is no longer what the reviewer saw. */
  isStale: boolean;
}
