import { sum } from "../../../platform/collections.js";
import { firstWhere } from "../../../text/first-where.js";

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
