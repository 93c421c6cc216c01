import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { openWordPieces, type WordPieces } from "../models/encoder/word-pieces.js";
import { importOnnxRuntime } from "../models/onnx-runtime.js";
import { RefusedError } from "../platform/errors.js";
import { parseObject } from "../platform/json.js";
import { packagePath, userCachePath } from "../platform/paths.js";
import { sha256 } from "../platform/sha256.js";
import type { TrainingOptions } from "./training-options.js";

type ProgramOptions = { env?: Record<string, string>; onLine?(line: string): void; signal?: AbortSignal };

const KEPT_CHARACTERS = 400;

/** Runs a program to its end. If it failed, gives the end of its stderr. */
async function runProgram(program: string, args: readonly string[], { env, onLine, signal }: ProgramOptions) {
  signal?.throwIfAborted();
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"], signal });
  const stop = () => child.kill();
  process.once("exit", stop);
  let said = "";
  const hear = (text: unknown) => (said = `${said}${text}`.slice(-KEPT_CHARACTERS));
  child.on("error", ({ message }) => hear(message)).stderr.on("data", hear);
  createInterface(child.stdout).on("line", (line) => onLine?.(line));
  await new Promise((resolve) => child.once("close", resolve));
  process.off("exit", stop);
  signal?.throwIfAborted();
  if (child.signalCode) return `it was stopped by ${child.signalCode}, as happens when memory runs out.`;
  return child.exitCode === 0 ? undefined : said.trim() || `it ended with code ${child.exitCode}.`;
}

const GET_UV = "Training needs uv. Install it (https://docs.astral.sh/uv/), or Python 3.11 or later with venv.";

const programIn = (environment: string, name: string): string =>
  join(environment, process.platform === "win32" ? "Scripts" : "bin", name);

/** The user's uv, or else one that Python fetches for Chartsift alone. */
async function findUv(signal?: AbortSignal): Promise<string> {
  const runs = async (program: string, ...args: string[]) => !(await runProgram(program, args, { signal }));
  const environment = userCachePath("training", "uv");
  const own = programIn(environment, "uv");
  for (const uv of ["uv", own]) if (await runs(uv, "--version")) return uv;
  const isFetched =
    (await runs("python3", "-m", "venv", environment)) &&
    (await runs(programIn(environment, "python"), "-m", "pip", "install", "uv"));
  if (!isFetched) throw new RefusedError(GET_UV);
  return own;
}

/** A Python with the trainer's dependencies, which are installed on first use. CHARTSIFT_PYTHON names one's own. */
export async function findPython({ signal, onWarning }: Omit<TrainingOptions, "out">): Promise<string> {
  if (process.env.CHARTSIFT_PYTHON) return process.env.CHARTSIFT_PYTHON;
  const project = packagePath("training", "pyproject.toml");
  const environment = userCachePath("training", "python");
  const [python, stamp] = [programIn(environment, "python"), join(environment, "installed")];
  const wanted = sha256(readFileSync(project));
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return python;
  onWarning?.(`Installing PyTorch in ${environment}. This happens once, and takes up to 6 GB.`);
  const uv = await findUv(signal);
  for (const args of [
    ["venv", "--clear", "--no-project", "--python", ">=3.11", environment],
    ["pip", "install", "--python", python, "--requirements", project],
  ]) {
    const failure = await runProgram(uv, args, { signal });
    if (failure) throw new RefusedError(`uv could not set up the trainer: ${failure}`);
  }
  writeFileSync(stamp, wanted);
  return python;
}

export type Trainer = Awaited<ReturnType<typeof openTrainer>>;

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

/** Checks that all is installed before any note is read. `work` is a private folder for what passes to and from Python. */
export async function openTrainer(work: string, options: TrainingOptions) {
  const { signal, onStep } = options;
  const runtime = await importOnnxRuntime("Training");
  const python = await findPython(options);

  /** Runs the function of that name in training/, with `job` as its arguments. Progress is shown as `stage`. */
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
    /** The tokenizer of a folder, or of a model on the hub. */
    async piecesOf(model: string): Promise<WordPieces> {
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
