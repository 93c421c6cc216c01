import type { ModelSummary } from "../../models/replies/model-summary.js";
import { bootstrap, type Estimate, type EstimatedScore, type Resampling } from "./bootstrap.js";
import { comparePairs, type Difference, type ScoredArm } from "./compare-pairs.js";
import type { Arm } from "./expand-arms.js";
import { STAGES, type Stage } from "./stage.js";
import { packTallies, type Tally } from "./tally.js";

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
