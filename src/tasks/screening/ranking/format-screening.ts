import { counted, formatCount, formatTable, listFirst, printable } from "../../../platform/format.js";
import type { Verdict } from "../verdict.js";
import { cautions } from "./cautions.js";
import type { ScreeningSummary } from "./screening-summary.js";
import { STATUSES, type Standing } from "./standing.js";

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

/** How many patients got each verdict, a row for each criterion. `failed` and `not asked` appear only if they occur. */
function tallyVerdicts({ protocol, cohort }: ScreeningSummary): { names: string[]; rows: number[][] } {
  const rare = (["failed", "not asked"] as const).filter((name) =>
    cohort.some(({ verdicts }) => verdicts.includes(name)),
  );
  const names: Verdict["verdict"][] = ["met", "not met", "unknown", ...rare];
  const rows = protocol.criteria.map(() => names.map(() => 0));
  for (const { verdicts } of cohort) for (const [at, row] of rows.entries()) row[names.indexOf(verdicts[at])]++;
  return { names, rows };
}

// Criteria run down the page, where any number of them fit.
function verdictTable(summary: ScreeningSummary): string {
  const { cohort, protocol } = summary;
  const { names, rows } =
    cohort.length > PATIENTS_AS_COLUMNS
      ? tallyVerdicts(summary)
      : {
          names: cohort.map(({ patient }) => patient),
          rows: protocol.criteria.map((_, at) => cohort.map(({ verdicts }) => verdicts[at])),
        };
  return formatTable(
    ["criterion", "kind", ...names],
    protocol.criteria.map(({ id, kind }, at) => [id, kind, ...rows[at]]),
  );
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
