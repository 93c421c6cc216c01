import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { openWordPieces, type WordPieces } from "../models/encoder/word-pieces.js";
import { importOnnxRuntime } from "../models/onnx/import-onnx-runtime.js";
import { userCachePath } from "../platform/files/user-cache-path.js";
import { packagePath } from "../platform/package-path.js";
import { parseObject } from "../platform/parse-json.js";
import { RefusedError } from "../platform/refused-error.js";
import { sha256 } from "../platform/sha256.js";
import { findPython } from "./find-python.js";
import { runProgram } from "./run-program.js";
import type { TrainingOptions } from "./training-options.js";

export interface Trainer {
  /** A private folder for what passes to and from Python. */
  work: string;
  /** Runs the function of that name in training/, with `job` as its arguments. Progress is shown as `stage`. */
  run<Result>(step: "vocabulary" | "pretrain" | "finetune", job: object, stage: string): Promise<Result>;
  /** The tokenizer of a folder, or of a model on the hub. */
  piecesOf(model: string): Promise<WordPieces>;
}

const ENVIRONMENT = {
  PYTHONPATH: packagePath("training"),
  // Keeps the user's folder off the import path, and compiled files out of the package.
  PYTHONSAFEPATH: "1",
  PYTHONPYCACHEPREFIX: userCachePath("training", "compiled"),
  HF_HUB_DISABLE_TELEMETRY: "1",
  HF_HUB_DISABLE_PROGRESS_BARS: "1",
  ORT_DISABLE_TELEMETRY: "1",
  TRANSFORMERS_VERBOSITY: "error",
};

/** Checks that all is installed before any note is read. */
export async function openTrainer(work: string, options: TrainingOptions): Promise<Trainer> {
  const { signal, onStep } = options;
  const runtime = await importOnnxRuntime("Training");
  const python = await findPython(options);

  async function run<Result>(step: string, job: object, stage: string): Promise<Result> {
    const file = join(work, "job.json");
    writeFileSync(file, JSON.stringify(job));
    const told: { result?: Result; error?: string; step?: number; steps?: number; loss?: number } = {};
    const failure = await runProgram(python, ["-m", "chartsift_training", step, file], {
      env: ENVIRONMENT,
      signal,
      onLine(line) {
        const { step: done, steps, loss } = Object.assign(told, parseObject(line));
        if (done) onStep?.(stage, done, steps, `loss ${loss?.toFixed(3)}`);
      },
    });
    if (failure) throw new RefusedError(`${stage} failed: ${told.error ?? failure}`);
    return told.result as Result;
  }

  return {
    work,
    run,
    async piecesOf(model) {
      if (existsSync(join(model, "tokenizer.json"))) return openWordPieces(runtime, model);
      if (!existsSync(model) && !/^\w[\w.-]*(\/[\w.-]+)?$/.test(model)) {
        throw new RefusedError(`${resolve(model)} is not a folder, and "${model}" is no name of a model on the hub.`);
      }
      const out = join(work, sha256(model));
      await run("tokenizer", { model, out }, `Fetching ${model}`);
      return openWordPieces(runtime, out);
    },
  };
}
