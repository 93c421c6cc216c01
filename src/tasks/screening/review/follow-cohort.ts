import { statSync } from "node:fs";
import { join } from "node:path";
import { FolderInUseError, withResultFolder } from "../../../engine/folder/result-folder.js";
import { DECISIONS_FILE } from "../decisions/decision-log.js";
import { type Cohort, openCohort } from "../decisions/open-cohort.js";
import { STORE_FILE } from "../decisions/review-store.js";
import type { Choice } from "../ranking/decision.js";
import { writeRanking } from "../write-ranking.js";

const REWRITE_AFTER_MS = 1000;

export type FollowedCohort = ReturnType<typeof followCohort>;

/** Keeps a cohort in step with its folder, which a re-run, a purge or a second reviewer may change, and the folder with it. */
export function followCohort(folder: string, onWarning?: (message: string) => void) {
  const changedAt = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  let run = changedAt(STORE_FILE);
  let cohort = openCohort(folder);
  let timer: NodeJS.Timeout | undefined;
  let isClosing = false;
  let writing = Promise.resolve();

  function current(): { cohort: Cohort; run: string } {
    const newRun = changedAt(STORE_FILE);
    if (newRun !== run || cohort.isBehind()) {
      const earlier = cohort;
      [cohort, run] = [openCohort(folder), newRun];
      earlier.close();
    }
    return { cohort, run: String(run) };
  }

  async function write(): Promise<void> {
    const written = await withResultFolder(folder, undefined, async (results) => {
      const { cohort } = current();
      await results.write((open) => writeRanking(cohort, open));
      return cohort;
    });
    if (current().cohort !== written) await write();
  }

  function rewrite(): void {
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(write).catch((error: Error) => {
      if (error instanceof FolderInUseError && !isClosing) rewriteSoon();
      else onWarning?.(`decisions are saved, but cohort.csv is not up to date: ${error.message}`);
    });
  }

  function rewriteSoon(): void {
    timer ??= setTimeout(rewrite, REWRITE_AFTER_MS);
  }

  // The last review may have been killed before it could.
  if (changedAt(DECISIONS_FILE) > changedAt("cohort.csv")) rewriteSoon();

  return {
    current,
    decide(choice: Choice, by: string): void {
      // Even a save that is refused may take in a colleague's decision.
      rewriteSoon();
      cohort.decide(choice, by);
    },
    async close(): Promise<void> {
      isClosing = true;
      if (timer) rewrite();
      await writing;
      cohort.close();
    },
  };
}
