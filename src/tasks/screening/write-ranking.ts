import { setImmediate } from "node:timers/promises";
import type { PrivateFile } from "../../platform/files/private-file.js";
import { csvRow, csvRows } from "../../platform/tables/format-csv.js";
import type { Cohort } from "./decisions/open-cohort.js";
import { screeningReport } from "./page/screening-page.js";
import type { AppliedDecision } from "./ranking/decision.js";
import type { Standing } from "./ranking/standing.js";
import { hasUntracedLoss } from "./ranking/summary.js";

const ROWS_AT_ONCE = 100;

/** What each column says of a decision. Comments stay in the log, since they may quote a note. */
const DECISION_COLUMNS: Record<string, (decision: AppliedDecision) => string | false> = {
  confirmed: ({ action, criterion }) => action === "confirm" && criterion,
  overridden: ({ action, criterion }) => action === "override" && criterion,
  evidence_changed: ({ isStale, criterion }) => isStale && criterion,
};

/** Writes the two files that decisions change, pausing often enough for a server to go on answering. */
export async function writeRanking(cohort: Cohort, open: (name: string) => Pick<PrivateFile, "write">) {
  const summary = cohort.summary();
  open("report.html").write(screeningReport(summary, cohort));

  const { protocol, cohort: standings, deceased, failures } = summary;
  const usualRecord = hasUntracedLoss(failures) ? "may be incomplete" : "complete";
  const partlyRead = new Set(failures.map(({ patient }) => patient));
  const rowOf = ({ patient, status, against, toCheck, incomplete, lastContact, verdicts, decisions }: Standing) => [
    patient,
    status,
    against.join(" | "),
    toCheck.join(" | "),
    incomplete || partlyRead.has(patient) ? "incomplete" : usualRecord,
    lastContact,
    ...verdicts,
    ...Object.values(DECISION_COLUMNS).map((cell) => decisions.flatMap((each) => cell(each) || []).join(" | ")),
  ];
  const table = open("cohort.csv");
  const columns = [...protocol.criteria.map(({ id }) => id), ...Object.keys(DECISION_COLUMNS)];
  table.write(csvRow(["rank", "patient", "status", "against", "to_check", "record", "last_contact", ...columns]));
  for (let first = 0; first < standings.length; first += ROWS_AT_ONCE) {
    const rows = standings.slice(first, first + ROWS_AT_ONCE).map((each, at) => [first + at + 1, ...rowOf(each)]);
    table.write(csvRows(rows));
    await setImmediate();
  }
  const blanks = columns.map(() => "");
  table.write(csvRows(deceased.map((each) => ["", each.patient, "deceased", "", "", "", each.lastContact, ...blanks])));
  return summary;
}
