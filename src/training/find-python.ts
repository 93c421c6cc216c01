import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { userCachePath } from "../platform/files/user-cache-path.js";
import { packagePath } from "../platform/package-path.js";
import { RefusedError } from "../platform/refused-error.js";
import { sha256 } from "../platform/sha256.js";
import { runProgram } from "./run-program.js";
import type { TrainingOptions } from "./training-options.js";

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
