import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ResultFiles } from "../../engine/folder/purge-run.js";
import type { ResultFolder } from "../../engine/folder/result-folder.js";
import { DECISIONS_FILE, eraseDecisions, openDecisionLog } from "./decisions/decision-log.js";
import { openCohort } from "./decisions/open-cohort.js";
import { eraseFromStore, STORE_FILE } from "./decisions/review-store.js";
import { VERDICTS_FILE } from "./verdict-rows.js";
import { writeRanking } from "./write-ranking.js";

/** Erases patients from a screening run's review store, and writes report.html and cohort.csv again from it. */
async function eraseFromReview(folder: ResultFolder, patients: ReadonlySet<string>): Promise<void> {
  eraseFromStore(join(folder.path, STORE_FILE), patients);
  // A table that someone has added to has lost the patients' rows, and keeps the rest. A page cannot be mended so.
  const isEdited = folder.ledger.stateOf("cohort.csv") === "changed";
  if (folder.ledger.stateOf("report.html") === "changed") rmSync(join(folder.path, "report.html"));
  const cohort = openCohort(folder.path);
  await folder
    .write((open) => writeRanking(cohort, (name) => (isEdited && name === "cohort.csv" ? { write() {} } : open(name))))
    .finally(cohort.close);
}

export const files: ResultFiles = {
  signs: [VERDICTS_FILE, STORE_FILE],
  tables: ["cohort.csv"],
  others: [DECISIONS_FILE],
  async erase(folder, { names, isErased, ids }) {
    const decided = [...openDecisionLog(folder.path).byPatient.keys()].filter(isErased);
    eraseDecisions(folder.path, new Set([...decided, ...ids()]));
    if (!names.includes(STORE_FILE)) return false;
    await eraseFromReview(folder, ids());
    return true;
  },
};
