import type { ModelSummary } from "../../models/replies/model-summary.js";
import type { Tally } from "../precision-recall.js";
import {
  type Bootstrapped,
  bootstrap,
  type Estimate,
  type EstimatedScore,
  estimate,
  overallCounts,
  packTallies,
  type Resampling,
  sumRows,
} from "./bootstrap.js";
import type { Arm } from "./experiment.js";
import { seededRandom } from "./seeded-random.js";
import { STAGES, type Stage } from "./stage.js";

interface ScoredArm extends Bootstrapped {
  name: string;
  rows: readonly Int32Array[];
}

interface Difference {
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

/** How a task is scored, and its words for that. */
export interface Scoring extends Pick<Resampling, "measure"> {
  /** What is resampled, in the plural. */
  units: string;
  group: string;
  description: string;
  /** Whether the task's own scorer has a mean over the groups. */
  hasMacro: boolean;
}

export interface ScoredRun {
  /** One a unit, in the same order for every arm. */
  tallies: Tally[];
  misses: { stage: Stage }[];
}

export interface FinishedArm extends Arm, ScoredRun {
  model?: ModelSummary;
  /** Unknown where every answer was replayed from a run that was not timed. */
  seconds?: number;
  /** Questions that went unanswered, and input that was set aside. */
  failures: number;
}

export interface ArmResult extends Omit<FinishedArm, keyof ScoredRun | "path"> {
  overall: EstimatedScore;
  macroF1?: Estimate;
  groups: ({ group: string } & EstimatedScore)[];
  /** What its answers cost, whether they were asked for now or replayed. */
  usage: ModelSummary["replayed"];
  stages: Record<Stage, number>;
}

/** It holds no note text. */
export interface Comparison extends Omit<Scoring, "measure" | "hasMacro">, Omit<Resampling, "measure"> {
  title: string;
  /** How many units were scored. */
  size: number;
  arms: ArmResult[];
  differences: Difference[];
}

function usageOf(model: ModelSummary | undefined): ArmResult["usage"] {
  const both = (key: keyof ArmResult["usage"]) => (model ? model[key] + model.replayed[key] : 0);
  return { calls: both("calls"), promptTokens: both("promptTokens"), replyTokens: both("replyTokens") };
}

/** Each arm is set against the baseline or, with none, against every arm before it. */
export function summariseComparison(
  finished: readonly FinishedArm[],
  { measure, hasMacro, baseline, ...about }: Scoring & Resampling & { title: string; baseline?: string },
): Comparison {
  const resampling = { ...about, measure };
  const groups = [...new Set(finished.flatMap(({ tallies }) => tallies.flatMap((tally) => [...tally.keys()])))].sort();
  const scored = finished.map(({ name, tallies }): ScoredArm => {
    const rows = packTallies(tallies, groups);
    return { name, rows, ...bootstrap(rows, resampling) };
  });
  const pairs = scored.flatMap((arm, at) =>
    scored
      .filter((other, position) => (baseline ? other.name === baseline && other !== arm : position < at))
      .map((other): [ScoredArm, ScoredArm] => [arm, other]),
  );
  const arms = finished.map(({ tallies, misses, path, ...arm }, at): ArmResult => {
    const stages = STAGES.map((stage) => [stage, misses.filter((miss) => miss.stage === stage).length]);
    return {
      ...arm,
      overall: scored[at].overall,
      macroF1: hasMacro ? scored[at].macroF1 : undefined,
      groups: scored[at].groups.flatMap((score, position) => (score ? { group: groups[position], ...score } : [])),
      usage: usageOf(arm.model),
      stages: Object.fromEntries(stages),
    };
  });
  return { ...about, size: finished[0].tallies.length, arms, differences: comparePairs(pairs, resampling) };
}
