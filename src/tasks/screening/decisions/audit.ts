import { sum } from "../../../platform/collections.js";
import { firstWhere } from "../../../text/first-where.js";
import type { Standing } from "../ranking/standing.js";

const TAIL = 0.025;

interface Sample {
  /** The patients from whom the sample was drawn at random. */
  rejected: number;
  checked: number;
  missed: number;
}

/** The hypergeometric chance of finding at most `missed`, were there `total` among the rejected. */
function chanceOfAtMost({ rejected, checked, missed }: Sample, total: number): number {
  const [least, most] = [Math.max(0, checked - rejected + total), Math.min(checked, total)];
  // Each term over the first, as logarithms, since the terms themselves overflow.
  const logs = [0];
  for (let found = least; found < most; found++) {
    const ratio = ((total - found) * (checked - found)) / ((found + 1) * (rejected - total - checked + found + 1));
    logs.push(logs[found - least] + Math.log(ratio));
  }
  const peak = logs.reduce((a, b) => Math.max(a, b));
  const chance = (terms: number[]) => sum(terms.map((log) => Math.exp(log - peak)));
  return chance(logs.slice(0, Math.max(0, missed - least + 1))) / chance(logs);
}

/** How many of all the rejected were wrongly so, with an exact 95% interval for sampling without replacement. */
export function estimateMissed(sample: Sample): { estimate: number; low: number; high: number } {
  const { rejected, checked, missed } = sample;
  const low = firstWhere(rejected + 1, (total) => 1 - chanceOfAtMost({ ...sample, missed: missed - 1 }, total) > TAIL);
  const high = firstWhere(rejected + 1, (total) => chanceOfAtMost(sample, total) <= TAIL) - 1;
  return { estimate: Math.round((rejected * missed) / checked), low, high };
}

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
