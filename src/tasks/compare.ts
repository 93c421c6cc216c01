import { join } from "node:path";
import { withResultFolder } from "../engine/folder/result-folder.js";
import type { RunResult } from "../engine/run.js";
import { type Comparison, type FinishedArm, summariseComparison } from "../evaluation/compare/comparison.js";
import type { Arm } from "../evaluation/compare/expand-arms.js";
import { type Experiment, readExperiment } from "../evaluation/compare/read-experiment.js";
import { writeComparison } from "../evaluation/compare/report/write-comparison.js";
import type { ArmOptions } from "../evaluation/compare/run-arm.js";
import { runArm } from "../evaluation/compare/run-arm.js";
import { chooseModel } from "../models/choose-model.js";
import { isEncoderFolder } from "../models/encoder/encoder-file.js";
import { checkModelOptions } from "../models/model-options.js";
import type { ModelSummary } from "../models/replies/model-summary.js";
import { RefusedError } from "../platform/errors.js";
import { BUILT_IN_TASKS, LARGE_TASKS } from "./built-in-tasks.js";

const TASK_NAMES = [...LARGE_TASKS.keys(), ...Object.keys(BUILT_IN_TASKS), "custom"];

const DEFAULT_RESAMPLES = 5000;

/** `model`, `baseUrl`, `contextWindow` and `index` serve the arms that name none. */
export interface CompareOptions extends Omit<ArmOptions, "reader" | "onRun"> {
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
  const sum = <Key extends string>(x: Record<Key, number>, y: Record<Key, number>, keys: Key[]) =>
    Object.fromEntries(keys.map((key) => [key, (x[key] ?? 0) + (y[key] ?? 0)])) as Record<Key, number>;
  const usage = ["calls", "promptTokens", "replyTokens"] as const;
  return {
    ...a,
    ...sum(a, b, [...usage]),
    name: [...new Set([...a.name.split(", "), b.name])].join(", "),
    cost: a.cost === undefined ? undefined : a.cost + (b.cost ?? 0),
    replayed: sum(a.replayed, b.replayed, [...usage]),
    failures: sum(a.failures, b.failures, Object.keys({ ...a.failures, ...b.failures })),
  };
}

/** Runs every arm of an experiment file into `out`, and writes tables, plots and a page that compare them. */
export async function compare(file: string, options: CompareOptions): Promise<CompareResult> {
  checkModelOptions(options);
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (warned.size < warned.add(message).size) options.onWarning?.(message);
  };
  const experiment = readExperiment(file, TASK_NAMES, options.gold);
  const { title, baseline, seed, split, resamples = DEFAULT_RESAMPLES } = experiment;
  const { openExperiment } = await (LARGE_TASKS.get(experiment.task)?.experiment() ?? import("./rows-experiment.js"));
  const { scoring, arms } = await openExperiment(experiment, onWarning, options.index);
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
      const result = await runArm(arm, { ...own, tokenBudget }, split !== "held-out");
      if (result.model) total.model = addUp(total.model, result.model);
      total.samplePrompt ??= result.samplePrompt;
      if (result.finished) finished.push(result.finished);
    }
    if (options.dryRun) return total;
    const comparison = summariseComparison(finished, { ...scoring, title, baseline, seed, resamples });
    return { ...total, comparison, report: await writeComparison(comparison, { folder, onWarning }) };
  });
}
