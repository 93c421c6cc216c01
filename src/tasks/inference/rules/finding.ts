import type { Mention } from "../../../mapper/mention.js";
import type { Span } from "../../../text/span.js";
import { type Interval, liesIn } from "../../screening/interval.js";
import type { InferenceLabel } from "../pair.js";

/** What one part of a premise says of a claim. Without a label, it bears on the claim but does not settle it. */
export interface Finding {
  label?: InferenceLabel;
  spans: Span[];
}

export const labelOf = (isTrue: boolean): InferenceLabel => (isTrue ? "entailment" : "contradiction");

export const isOwn = ({ subject, hypothetical, uncertain, inexact }: Mention): boolean =>
  subject === "patient" && !hypothetical && !uncertain && !inexact;

/** A claim of one exact number is never contradicted, since it may be rounded or a minimum. */
export function compareIntervals(value: Interval, claimed: Interval): InferenceLabel | undefined {
  const answer = liesIn(value, claimed);
  if (answer !== "met" && claimed.low === claimed.high) return undefined;
  return answer === "unknown" ? "neutral" : labelOf(answer === "met");
}
