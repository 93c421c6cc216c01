import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { withChosenIndex } from "../engine/choose-index.js";
import { withResultFolder } from "../engine/folder/result-folder.js";
import type { NoteInput } from "../engine/open-notes.js";
import type { RunOptions, RunResult } from "../engine/run.js";
import { type Comparison, type FinishedArm, summariseComparison } from "../evaluation/compare/comparison.js";
import { type Arm, type Experiment, readExperiment } from "../evaluation/compare/experiment.js";
import { writeComparison } from "../evaluation/compare/report/write-comparison.js";
import type { VectorOptions } from "../indexing/open-vectors.js";
import { chooseModel } from "../models/choose-model.js";
import { isEncoderFolder } from "../models/encoder/encoder-file.js";
import { checkModelOptions } from "../models/model-options.js";
import type { ModelSummary } from "../models/replies/model-summary.js";
import { addNew, sum } from "../platform/collections.js";
import { RefusedError } from "../platform/errors.js";
import { writePrivateFile } from "../platform/files/private-file.js";
import { readText } from "../platform/files/read-text.js";
import { jsonLines, parseObject } from "../platform/json.js";
import { text } from "../platform/yaml/yaml-source.js";
import { BUILT_IN_TASKS, builtInTask, findTask, ROWS_TASKS } from "./built-in-tasks.js";
import { runTask } from "./run.js";
import type { ArmOptions, PlannedArm, Task } from "./task.js";

const TASK_NAMES = [...BUILT_IN_TASKS.map(({ name }) => name), "custom"];

const DEFAULT_RESAMPLES = 5000;

/** `model`, `baseUrl`, `contextWindow` and `index` serve the arms that name none. */
export interface CompareOptions
  extends Omit<RunOptions, "reader">,
    VectorOptions,
    Pick<ArmOptions, "index" | "threads" | "onFailure"> {
  /** In place of the file's. */
  gold?: string;
  /** Called as each arm starts. */
  onArm?: (name: string, position: number, arms: number) => void;
}

/** `model` adds up the arms. The rest is absent for a dry run. */
export interface CompareResult extends RunResult {
  comparison?: Comparison;
  /** The page's path. */
  report?: string;
}

function optionsFor({ settings, folder, path }: Arm, { source, locate }: Experiment, options: CompareOptions) {
  const { reader, model: named, baseUrl = options.baseUrl, contextWindow = options.contextWindow } = settings;
  const index = settings.index ? locate(settings.index) : options.index;
  const common = { ...options, reader, index, out: join(options.out, "arms", folder) };
  if (reader === "rules") return { ...common, model: undefined };
  if (reader === "encoder") {
    const trained = named ? locate(named) : options.model;
    if (!isEncoderFolder(trained))
      source.refuse(path, "an encoder needs a model: a folder that `chartsift train` wrote.");
    return { ...common, model: trained, baseUrl: undefined, offline: undefined };
  }
  const model = named && !baseUrl && /\.gguf$/i.test(named) ? locate(named) : (named ?? options.model);
  if (!model) source.refuse(path, `the reader "${reader}" needs a model. Add one here, or give \`model\`.`);
  // A missing file or a bad address should stop the first arm, and not the last.
  else chooseModel(model, { ...options, baseUrl });
  return { ...common, model, baseUrl, contextWindow };
}

function addUp(a: ModelSummary | undefined, b: ModelSummary): ModelSummary {
  if (!a) return b;
  const add = <Key extends string>(x: Record<Key, number>, y: Record<Key, number>, keys: Key[]) =>
    Object.fromEntries(keys.map((key) => [key, (x[key] ?? 0) + (y[key] ?? 0)])) as Record<Key, number>;
  const usage = ["calls", "promptTokens", "replyTokens"] as const;
  return {
    ...a,
    ...add(a, b, [...usage]),
    name: [...new Set([...a.name.split(", "), b.name])].join(", "),
    cost: a.cost === undefined ? undefined : a.cost + (b.cost ?? 0),
    replayed: add(a.replayed, b.replayed, [...usage]),
    failures: add(a.failures, b.failures, Object.keys({ ...a.failures, ...b.failures })),
  };
}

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
async function runArm(
  { options: own, open, ...arm }: PlannedArm<object, unknown>,
  { task, input, listsMisses }: { task: Task; input: NoteInput; listsMisses: boolean },
  options: ArmOptions,
): Promise<RunResult & { finished?: FinishedArm }> {
  const started = performance.now();
  const timeWith = (model?: ModelSummary) => secondsOf(options.out, (performance.now() - started) / 1000, model);
  let soFar: ModelSummary | undefined;
  let failures = 0;
  const watched: ArmOptions = {
    ...options,
    ...own,
    onProgress(items, model) {
      soFar = model;
      options.onProgress?.(items, model);
    },
    onFailure(failure) {
      failures++;
      options.onFailure?.(failure);
    },
  };
  // An arm's earlier results do not choose its index, or arms would differ in more than their settings.
  return withChosenIndex(input, { ...watched, out: undefined }, async (index) => {
    const { options: control, score, close } = await open(index, options);
    const { model, samplePrompt, summary } = await runTask(task, input, { ...watched, ...control }, index)
      .catch((error) => {
        timeWith(soFar);
        throw error;
      })
      .finally(close);
    if (!summary) return { model, samplePrompt };
    // Scoring is no part of a method's time.
    const seconds = timeWith(model);
    const scored = await score(summary);
    const path = join(options.out, "misses.jsonl");
    if (listsMisses) writePrivateFile(path, jsonLines(scored.misses));
    else rmSync(path, { force: true });
    failures += sum(Object.values(model?.failures ?? {}));
    return { model, finished: { ...arm, ...scored, model, failures, seconds } };
  });
}

/** A task that is written in YAML is named by the key `file`. */
function taskOf({ task, source, locate }: Experiment): Promise<Task> {
  const { file } = source.check(z.object({ file: text.optional() }), source.data, []);
  if (task === "custom" ? !file : file && builtInTask(task)?.command)
    source.refuse([file ? "file" : "task"], '"task: custom" and "file" go together.');
  if (task !== "custom" || !file) return findTask(task);
  return findTask(existsSync(locate(file)) ? locate(file) : file, ROWS_TASKS);
}

/** Runs every arm of an experiment file into `out`, and writes tables, plots and a page that compare them. */
export async function compare(file: string, options: CompareOptions): Promise<CompareResult> {
  checkModelOptions(options);
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (addNew(warned, message)) options.onWarning?.(message);
  };
  const experiment = readExperiment(file, TASK_NAMES, options.gold);
  const { title, baseline, seed, split, resamples = DEFAULT_RESAMPLES } = experiment;
  const task = await taskOf(experiment);
  const { input, scoring, arms } = await task.planArms(experiment, { index: options.index, onWarning });
  if (baseline && !arms.some(({ name }) => name === baseline)) {
    const names = arms.map(({ name }) => `"${name}"`).join(", ");
    experiment.source.refuse(["baseline"], `no arm is called "${baseline}". They are ${names}.`);
  }
  const planned = arms
    .filter(({ settings }) => !options.dryRun || settings.reader === "model" || settings.reader === "cascade")
    .map((arm) => ({ arm, own: optionsFor(arm, experiment, { ...options, onWarning }) }));
  if (planned.length === 0) throw new RefusedError("`dryRun` counts model calls, and no arm here makes any.");

  return withResultFolder(options.out, "compare", async (folder) => {
    const total: RunResult = {};
    const finished: FinishedArm[] = [];
    for (const [at, { arm, own }] of planned.entries()) {
      options.onArm?.(arm.name, at + 1, planned.length);
      const spent = total.model ? total.model.promptTokens + total.model.replyTokens : 0;
      const tokenBudget = options.tokenBudget && Math.max(options.tokenBudget - spent, 1);
      const result = await runArm(arm, { task, input, listsMisses: split !== "held-out" }, { ...own, tokenBudget });
      if (result.model) total.model = addUp(total.model, result.model);
      total.samplePrompt ??= result.samplePrompt;
      if (result.finished) finished.push(result.finished);
    }
    if (options.dryRun) return total;
    const comparison = summariseComparison(finished, { ...scoring, title, baseline, seed, resamples });
    return { ...total, comparison, report: await writeComparison(comparison, { folder, onWarning }) };
  });
}
