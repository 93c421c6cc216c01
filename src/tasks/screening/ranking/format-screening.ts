import { counted, formatCount, formatTable, listFirst, printable } from "../../../platform/format.js";
import type { Verdict } from "../verdict.js";
import { ANSWERS } from "./decision.js";
import { STATUSES, type Standing } from "./standing.js";
import { cautions, type ScreeningSummary } from "./summary.js";

const PATIENTS_LISTED = 10;
const PATIENTS_AS_COLUMNS = 7;
const CRITERIA_NAMED = 3;

/** A run's results for a terminal: a few patients' verdicts or a cohort's totals, the top of the ranking, the report. */
export function formatScreening(summary: ScreeningSummary): string {
  const { cohort, counts, protocol, report } = summary;
  const listed = cohort.slice(0, PATIENTS_LISTED);
  const ranking = listed.map((standing, at) => [at + 1, standing.patient, standing.status, explain(standing)]);
  const unlisted = cohort.length - listed.length;
  const totals = STATUSES.map((status) => `${formatCount(counts[status])} ${status}`).join(", ");
  return [
    verdictTable(summary),
    "",
    formatTable(["rank", "patient", "status", "why"], ranking),
    ...(unlisted > 0 ? [`and ${counted(unlisted, "more patient")} in cohort.csv`] : []),
    "",
    `${printable(protocol.name)}: ${counted(counts.patients, "patient")}, ${totals}.`,
    ...(counts.decisions > 0 ? [`This counts ${counted(counts.decisions, "decision")} made in review.`] : []),
    ...cautions(summary),
    `Report: ${report}`,
  ].join("\n");
}

/** A row for each criterion. A few patients get a column each; for more, each verdict is counted. */
function verdictTable({ cohort, protocol }: ScreeningSummary): string {
  const isFew = cohort.length <= PATIENTS_AS_COLUMNS;
  const occurs = (name: Verdict["verdict"]) => cohort.some(({ verdicts }) => verdicts.includes(name));
  const names = [...ANSWERS, ...(["failed", "not asked"] as const).filter(occurs)];
  const rows = protocol.criteria.map(({ id, kind }, at) => {
    const found = cohort.map(({ verdicts }) => verdicts[at]);
    return [id, kind, ...(isFew ? found : names.map((name) => found.filter((each) => each === name).length))];
  });
  return formatTable(["criterion", "kind", ...(isFew ? cohort.map(({ patient }) => patient) : names)], rows);
}

function explain({ status, incomplete, against, toCheck }: Standing): string {
  if (incomplete) return "incomplete record";
  if (status === "ineligible") return naming("ruled out by", against);
  const open = toCheck.filter((id) => !against.includes(id));
  return [naming("flagged by", against), naming("check", open)].filter(Boolean).join("; ");
}

function naming(lead: string, ids: readonly string[]): string {
  return ids.length > 0 ? `${lead} ${listFirst(ids, CRITERIA_NAMED)}` : "";
}
