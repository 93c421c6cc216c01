import { csvRow, csvRows } from "../../../platform/tables/format-csv.js";
import { hasUntracedLoss } from "./cautions.js";
import type { AppliedDecision } from "./decision.js";
import type { ScreeningSummary } from "./screening-summary.js";

const ROWS_AT_ONCE = 100;

/** What each column says of a decision. Comments stay in the log, since they may quote a note. */
const DECISION_COLUMNS: Record<string, (decision: AppliedDecision) => string | false> = {
  confirmed: ({ action, criterion }) => action === "confirm" && criterion,
  overridden: ({ action, criterion }) => action === "override" && criterion,
  evidence_changed: ({ isStale, criterion }) => isStale && criterion,
};

/** The text of cohort.csv, in pieces. */
export function* cohortCsv({ protocol, cohort, deceased, failures }: ScreeningSummary): Generator<string> {
  const usualRecord = hasUntracedLoss(failures) ? "may be incomplete" : "complete";
  const partlyRead = new Set(failures.map(({ patient }) => patient));
  yield csvRow([
    "rank",
    "patient",
    "status",
    "against",
    "to_check",
    "record",
    "last_contact",
    ...protocol.criteria.map(({ id }) => id),
    ...Object.keys(DECISION_COLUMNS),
  ]);
  for (let first = 0; first < cohort.length; first += ROWS_AT_ONCE) {
    yield csvRows(
      cohort
        .slice(first, first + ROWS_AT_ONCE)
        .map(({ patient, status, against, toCheck, incomplete, lastContact, verdicts, decisions }, at) => [
          first + at + 1,
          patient,
          status,
          against.join(" | "),
          toCheck.join(" | "),
          incomplete || partlyRead.has(patient) ? "incomplete" : usualRecord,
          lastContact,
          ...verdicts,
          ...Object.values(DECISION_COLUMNS).map((cell) => decisions.flatMap((each) => cell(each) || []).join(" | ")),
        ]),
    );
  }
  const unasked = [...protocol.criteria, ...Object.keys(DECISION_COLUMNS)].map(() => "");
  yield csvRows(
    deceased.map(({ patient, lastContact }) => ["", patient, "deceased", "", "", "", lastContact, ...unasked]),
  );
}
