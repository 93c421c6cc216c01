import type { Standing } from "../ranking/standing.js";
import { estimateMissed } from "../scoring/estimate-missed.js";

export interface Audit {
  /** How many patients the run ruled out, and how many of them were drawn. */
  rejected: number;
  drawn: number;
  seed: string;
  /** Checked from the top of the sample without a gap. Picking among the rest would bias the estimate. */
  checked: number;
  missed: number;
  /** The first in the sample who is not yet checked. */
  next?: string;
  result?: ReturnType<typeof estimateMissed>;
}

/** A person has either upheld one reason for the rejection, or overturned them all. */
function isChecked({ status, against, decisions }: Standing): boolean {
  if (status !== "ineligible") return decisions.every(({ isStale }) => !isStale);
  return decisions.some(({ criterion, isStale }) => !isStale && against.includes(criterion));
}

export function auditOf(sample: readonly Standing[], { rejected, seed }: Pick<Audit, "rejected" | "seed">): Audit {
  const gap = sample.findIndex((standing) => !isChecked(standing));
  const checked = gap < 0 ? sample.length : gap;
  const missed = sample.slice(0, checked).filter(({ status }) => status !== "ineligible").length;
  const result = checked > 0 ? estimateMissed({ rejected, checked, missed }) : undefined;
  return { rejected, drawn: sample.length, seed, checked, missed, next: sample[checked]?.patient, result };
}
