import { rmSync } from "node:fs";
import { join } from "node:path";

import type { ResultFolder } from "../../engine/folder/result-folder.js";
import { openCohort } from "./decisions/open-cohort.js";
import { eraseFromStore, STORE_FILE } from "./decisions/review-store.js";
import { writeRanking } from "./write-ranking.js";

/** Erases patients from a screening run's review store, and writes report.html and cohort.csv again from it. */
export async function eraseFromReview(folder: ResultFolder, patients: ReadonlySet<string>): Promise<void> {
  eraseFromStore(join(folder.path, STORE_FILE), patients);
  // A table that someone has added to has lost the patients' rows, and keeps the rest. A page cannot be mended so.
  const isEdited = folder.ledger.stateOf("cohort.csv") === "changed";
  if (folder.ledger.stateOf("report.html") === "changed") rmSync(join(folder.path, "report.html"));
  const cohort = openCohort(folder.path);
  await folder
    .write((open) => writeRanking(cohort, (name) => (isEdited && name === "cohort.csv" ? { write() {} } : open(name))))
    .finally(cohort.close);
}
