import { setImmediate } from "node:timers/promises";
import type { PrivateFile } from "../../platform/files/private-file.js";
import type { Cohort } from "./decisions/open-cohort.js";
import { screeningReport } from "./page/screening-report.js";
import { cohortCsv } from "./ranking/cohort-csv.js";
import type { ScreeningSummary } from "./ranking/screening-summary.js";

/** Writes the two files that decisions change, pausing often enough for a server to go on answering. */
export async function writeRanking(
  cohort: Cohort,
  open: (name: string) => Pick<PrivateFile, "write">,
): Promise<ScreeningSummary> {
  const summary = cohort.summary();
  open("report.html").write(screeningReport(summary, cohort));
  const table = open("cohort.csv");
  for (const lines of cohortCsv(summary)) {
    table.write(lines);
    await setImmediate();
  }
  return summary;
}
