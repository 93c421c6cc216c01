import { existsSync } from "node:fs";
import { join } from "node:path";
import { RefusedError } from "../../platform/errors.js";
import { counted } from "../../platform/format-count.js";
import { openDecisionLog } from "./decisions/decision-log.js";
import { openReviewStore, STORE_FILE } from "./decisions/review-store.js";
import { patientOf, type Screened } from "./write-screening.js";

interface Options {
  out: string;
  /** Called after the last result: those who are in the input, though not screened. */
  isAccountedFor(): (patient: string) => boolean;
  onWarning?(message: string): void;
}

function screenedIn(folder: string): string[] {
  if (!existsSync(join(folder, STORE_FILE))) return [];
  try {
    const store = openReviewStore(join(folder, STORE_FILE));
    const patients = store.patients().map(({ patient }) => patient);
    store.close();
    return patients;
  } catch (error) {
    // Screening again is how a damaged store is mended.
    if (error instanceof RefusedError) return [];
    throw error;
  }
}

/** Passes on a run's results, but refuses at their end if they would hide the work of the folder's reviewers. */
export async function* keepReviewedPatients(
  results: AsyncIterable<Screened>,
  { out, isAccountedFor, onWarning }: Options,
): AsyncGenerator<Screened> {
  const screened = new Set<string>();
  for await (const result of results) {
    screened.add(patientOf(result));
    yield result;
  }
  const decided = openDecisionLog(out).byPatient;
  if (decided.size === 0) return;
  const [earlier, isKnown] = [screenedIn(out), isAccountedFor()];
  const missing = earlier.filter((patient) => !screened.has(patient) && !isKnown(patient));
  const reviewed = missing.filter((patient) => decided.has(patient)).length;
  const lack = `the input lacks ${counted(missing.length, "patient")} of the last run in ${out}`;
  // A few patients drop out of every export.
  if (reviewed > 0 || missing.length * 2 >= Math.max(earlier.length, 1)) {
    throw new RefusedError(
      `Nothing was replaced: ${lack}, ${reviewed} of them with decisions. Screen the earlier notes with the new ("chartsift corpus add" keeps both), name another --out, or give --replace to drop those patients.`,
    );
  }
  if (missing.length > 0) onWarning?.(`${lack}, who had no decisions and are no longer listed`);
}
