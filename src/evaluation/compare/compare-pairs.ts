import { type Bootstrapped, type Estimate, estimate, type Resampling } from "./bootstrap.js";
import { seededRandom } from "./seeded-random.js";
import { overallCounts, sumRows } from "./tally.js";

export interface ScoredArm extends Bootstrapped {
  name: string;
  rows: readonly Int32Array[];
}

export interface Difference {
  arm: string;
  against: string;
  /** The arm's overall F1 less the other's. */
  f1: Estimate;
  /** Of a paired permutation test, adjusted for the number of pairs by Holm's method. */
  p: number;
  finding: "better" | "worse" | "within noise";
}

const LEVEL = 0.05;
const ROUNDING = 1e-12;

/** How often the gap is as wide as it was seen to be, when a coin decides which arm gave each unit's answers. */
function permutationTest(first: ScoredArm, second: ScoredArm, { measure, resamples, seed }: Resampling): number {
  const units = first.rows.length;
  const both = overallCounts([...first.rows, ...second.rows]);
  const random = seededRandom(seed, "permutation");
  const [one, other] = [new Uint8Array(2 * units), new Uint8Array(2 * units)];
  const f1With = (weights: Uint8Array) => measure(sumRows(both, weights)[0]).f1;
  const seen = Math.abs(first.overall.f1.value - second.overall.f1.value);
  let asWide = 0;
  for (let round = 0; round < resamples; round++) {
    for (let unit = 0; unit < units; unit++) {
      one[unit] = other[units + unit] = random() < 0.5 ? 1 : 0;
      other[unit] = one[units + unit] = 1 - one[unit];
    }
    if (Math.abs(f1With(one) - f1With(other)) >= seen - ROUNDING) asWide++;
  }
  return (asWide + 1) / (resamples + 1);
}

/** An interval alone finds differences that are not there among few patients or many pairs, so a test must agree. */
export function comparePairs(pairs: readonly [ScoredArm, ScoredArm][], resampling: Resampling): Difference[] {
  const tests = pairs.map(([arm, against]) => ({ p: permutationTest(arm, against, resampling) }));
  let least = 0;
  for (const [rank, test] of tests.toSorted((a, b) => a.p - b.p).entries()) {
    least = test.p = Math.min(Math.max(least, test.p * (tests.length - rank)), 1);
  }
  return pairs.map(([arm, against], at) => {
    const gaps = arm.draws.map((draw, resample) => draw - against.draws[resample]);
    const f1 = estimate(arm.overall.f1.value - against.overall.f1.value, gaps);
    const { p } = tests[at];
    const isClear = p < LEVEL && (f1.low > 0 || f1.high < 0);
    const finding = isClear ? (f1.value > 0 ? "better" : "worse") : "within noise";
    return { arm: arm.name, against: against.name, f1, p, finding };
  });
}
