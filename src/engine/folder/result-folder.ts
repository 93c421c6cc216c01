import { mkdirSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { RefusedError } from "../../platform/errors.js";
import { type WriteFiles, writeTogether } from "../../platform/files/private-file.js";
import { jsonFile } from "../../platform/json.js";
import { adoptResults } from "./adopt-results.js";
import { type Ledger, openLedger } from "./open-ledger.js";

/** A folder of results, which one command has to itself. */
export interface ResultFolder {
  path: string;
  ledger: Ledger;
  /** The names of the files that this command has written. */
  written: Set<string>;
  /** Refuses if one of these files is there, and is not as Chartsift left it. */
  checkReplaceable(...names: string[]): void;
  /** As `writeTogether`, but it replaces only files that are as Chartsift left them. */
  write<Result>(write: WriteFiles<Result>): Promise<Result>;
}

export class FolderInUseError extends RefusedError {}

/** Long enough for `review` to bring cohort.csv up to date. */
const WAIT_MILLISECONDS = 3000;
const POLL_MILLISECONDS = 50;

async function waitForLedger(path: string): Promise<Ledger> {
  for (let waited = 0; waited <= WAIT_MILLISECONDS; waited += POLL_MILLISECONDS) {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const ledger = openLedger(path);
    if (ledger) return ledger;
    await setTimeout(POLL_MILLISECONDS);
  }
  throw new FolderInUseError(`Another run is using ${path}. Wait for it, or name another \`out\`.`);
}

function folderOf(path: string, job: string | undefined, ledger: Ledger): ResultFolder {
  const written = new Set<string>();

  function checkReplaceable(...names: string[]): void {
    for (const name of names) {
      const state = ledger.stateOf(name);
      if (state === "absent" || state === "unchanged") continue;
      const fault = state === "changed" ? "has been changed since Chartsift wrote it" : "was not written by this job";
      throw new RefusedError(
        `${join(path, name)} ${fault}, so it is not replaced. Move it away, or name another \`out\`.`,
      );
    }
  }

  async function write<Result>(writeFiles: WriteFiles<Result>): Promise<Result> {
    const result = await writeTogether(path, writeFiles, {
      onStart: checkReplaceable,
      onWhole(files) {
        // A run may take hours, in which someone opens the last one's table.
        for (const { name } of files) checkReplaceable(name);
        ledger.record(files);
        if (job) ledger.setJob(job);
        for (const { name } of files) written.add(name);
      },
    });
    ledger.forgetOldVersions();
    return result;
  }

  return { path, ledger, written, checkReplaceable, write };
}

/** Removes the folders from `path` up to `top`, as far as they are empty. */
function removeEmpty(path: string, top: string): void {
  try {
    for (let folder = resolve(path); folder.startsWith(resolve(top)); folder = dirname(folder)) rmdirSync(folder);
  } catch {}
}

/** Gives `work` a folder that is new or holds the results of `job`. With no job named, it may hold any job's. */
export async function withResultFolder<Result>(
  path: string,
  job: string | undefined,
  work: (folder: ResultFolder) => Promise<Result>,
): Promise<Result> {
  const made = mkdirSync(path, { recursive: true, mode: 0o700 });
  const ledger = await waitForLedger(path);
  try {
    if (ledger.job() === undefined) await adoptResults(path, ledger);
    const earlier = ledger.job();
    if (job && earlier && earlier !== job && ledger.files().length > 0)
      throw new RefusedError(`${path} holds the results of "${earlier}". Name another \`out\` for "${job}".`);
    return await work(folderOf(path, job, ledger));
  } finally {
    ledger.close();
    if (made) removeEmpty(path, made);
  }
}

/** The files of a run, while it writes them. */
export interface OpenFiles {
  /** The result folder. */
  path: string;
  open: Parameters<WriteFiles<unknown>>[0];
  /** For a file that is all one patient's. */
  writeWhole: Parameters<WriteFiles<unknown>>[1];
}

/** What a task says once its files are written. Neither part of the manifest may hold note text. */
export interface Written<Summary> {
  summary: Summary;
  /** For the manifest: what the run was told to do. */
  settings?: object;
  /** For the manifest: what it read and found. */
  outcome: object;
}

const FORMAT_VERSION = 1;

/** Writes a task's files, then the manifest. An earlier run's are replaced only once all are whole. */
export function writeResults<Summary>(
  folder: ResultFolder,
  write: (files: OpenFiles) => Promise<Written<Summary>>,
  describe?: (settings?: object) => object,
): Promise<Summary> {
  return folder.write(async (open, writeWhole) => {
    const { summary, settings, outcome } = await write({ path: folder.path, open, writeWhole });
    open("manifest.json").write(jsonFile({ formatVersion: FORMAT_VERSION, ...describe?.(settings), ...outcome }));
    return summary;
  });
}
