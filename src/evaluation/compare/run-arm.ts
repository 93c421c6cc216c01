import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions, RunResult } from "../../engine/run.js";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import type { NoteOptions } from "../../input/note-options.js";
import type { ModelSummary } from "../../models/replies/model-summary.js";
import { writePrivateFile } from "../../platform/files/private-file.js";
import { readText } from "../../platform/files/read-text.js";
import { parseObject } from "../../platform/json.js";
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
export type OpenExperiment = (
  experiment: Experiment,
  onWarning: NoteOptions["onWarning"],
  index?: string,
) => Promise<{ scoring: Scoring; arms: RunnableArm[] }>;

/** A replay takes no time, so the seconds in which the model was asked are kept, and add up over resumed runs. */
function secondsOf(out: string, elapsed: number, model: ModelSummary | undefined): number | undefined {
  if (!model || (model.mode === "live" && model.calls + model.replayed.calls === 0)) return elapsed;
  const path = join(out, "time.json");
  const earlier = existsSync(path) ? Number(parseObject(readText(path))?.seconds) || undefined : undefined;
  if (model.calls === 0 || model.mode !== "live") return earlier;
  const seconds = elapsed + (earlier ?? 0);
  writePrivateFile(path, `${JSON.stringify({ formatVersion: 1, seconds })}\n`);
  return seconds;
}

/** Runs and times one arm, and writes its misses beside its results if they may be listed. */
export async function runArm(arm: RunnableArm, options: Omit<ArmOptions, "onRun">, listsMisses: boolean) {
  const started = performance.now();
  let ended: number | undefined;
  let soFar: ModelSummary | undefined;
  let failures = 0;
  const timeWith = (model: typeof soFar) =>
    secondsOf(options.out, ((ended ?? performance.now()) - started) / 1000, model);
  const { scored, ...result } = await arm
    .run({
      ...options,
      onRun: () => (ended = performance.now()),
      onProgress(items, model) {
        soFar = model;
        options.onProgress?.(items, model);
      },
      onFailure(failure) {
        failures++;
        options.onFailure?.(failure);
      },
    })
    .catch((error) => {
      timeWith(soFar);
      throw error;
    });
  const { model, samplePrompt } = result;
  if (!scored) return { model, samplePrompt };

  const path = join(options.out, "misses.jsonl");
  if (listsMisses) writePrivateFile(path, scored.misses.map((miss) => `${JSON.stringify(miss)}\n`).join(""));
  else rmSync(path, { force: true });
  for (const count of Object.values(model?.failures ?? {})) failures += count;
  const { run, ...declared } = arm;
  return { model, finished: { ...declared, ...scored, model, failures, seconds: timeWith(model) } };
}
