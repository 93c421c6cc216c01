import { type LeftOut, openLeftOut } from "../input/left-out.js";
import type { NoteOptions } from "../input/note-options.js";
import { type ResultFolder, withResultFolder } from "./folder/result-folder.js";

/** What a job that writes results adds to its options. */
export interface Results {
  folder: ResultFolder;
  leftOut: LeftOut;
}

/**
 * Runs a job that reads notes and writes to `out`, which it has to itself. Patients who were purged from there
 * stay out, and what earlier runs left there of those who have opted out is erased.
 */
export function withResults<Options extends NoteOptions & { out: string; dryRun?: boolean }, Result>(
  job: string,
  options: Options,
  work: (options: Options & Results) => Promise<Result>,
): Promise<Result> {
  return withResultFolder(options.out, job, async (folder) => {
    // These are written last, and a refusal then would waste the run.
    if (!options.dryRun)
      folder.checkReplaceable("report.html", "manifest.json", ...(job === "screen" ? ["cohort.csv"] : []));
    const leftOut = await openLeftOut(options, folder.ledger.wasPurged);
    const result = await work({ ...options, folder, leftOut });
    if (!leftOut.list || options.dryRun) return result;
    const { purgeRun } = await import("./folder/purge-run.js");
    await leftOut.erase(async (patients) => {
      const { found, deleted } = await purgeRun(folder, patients, { isAnyListed: leftOut.counts().listed > 0 });
      if (deleted.length > 0)
        options.onWarning?.(`earlier files deleted, as they may be of a patient who opted out: ${deleted.length}`);
      return found;
    });
    return result;
  });
}
