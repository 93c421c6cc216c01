import type { RunOptions, RunResult } from "../../engine/run.js";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import type { NoteOptions } from "../../input/note-options.js";
import type { ScoredRun, Scoring } from "./comparison.js";
import type { Arm } from "./expand-arms.js";
import type { Experiment } from "./read-experiment.js";

/** What an arm's job is given beside the settings that are the task's own. */
export interface ArmOptions extends RunOptions, VectorOptions, Pick<NoteOptions, "onFailure" | "onWarning"> {
  index?: string;
  /** Stops the clock, as scoring is no part of a method's time. */
  onRun(): void;
}

export interface RunnableArm extends Arm {
  /** Runs the task's job into `options.out`, and scores what it wrote unless it is a dry run. It calls `onRun` between. */
  run(options: ArmOptions): Promise<RunResult & { scored?: ScoredRun }>;
}

/** Checks the task's part of an experiment and reads its gold, before any arm runs. */
export type ExperimentTask = (
  experiment: Experiment,
  onWarning: NoteOptions["onWarning"],
  index?: string,
) => Promise<{ scoring: Scoring; arms: RunnableArm[] }>;
