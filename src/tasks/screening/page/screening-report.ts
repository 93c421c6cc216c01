import { counted } from "../../../platform/format.js";
import type { Cohort } from "../decisions/open-cohort.js";
import { cautions } from "../ranking/cautions.js";
import { type CitedRecord, withoutText } from "../ranking/cite-record.js";
import type { ScreeningSummary } from "../ranking/screening-summary.js";
import { screeningPage } from "./screening-page.js";
import type { Overview, Row } from "./views/page-data.js";

const PATIENTS_SHOWN = 200;
const CHARACTERS_SHOWN = 2_000_000;

export function overviewOf(summary: ScreeningSummary): Overview {
  return { counts: summary.counts, cautions: cautions(summary), funnel: summary.funnel };
}

/** report.html: totals for everyone, and the evidence of as many of the best as fit. */
export function screeningReport(summary: ScreeningSummary, { run, record: recordOf }: Cohort): string {
  const rows: Row[] = [];
  const records: CitedRecord[] = [];
  let size = 0;
  for (const standing of summary.cohort.slice(0, PATIENTS_SHOWN)) {
    const record = run.reportWithoutText ? withoutText(recordOf(standing.patient)) : recordOf(standing.patient);
    // A comment may quote the note.
    const decisions = standing.decisions.map((each) => (run.reportWithoutText ? { ...each, comment: "" } : each));
    rows.push({ ...standing, decisions, rank: rows.length + 1 });
    records.push(record);
    size += JSON.stringify(record).length;
    if (size > CHARACTERS_SHOWN) break;
  }
  const unshown = summary.cohort.length - rows.length;
  const limits =
    unshown > 0
      ? `The list, its filters and its search hold the best ${rows.length} and leave out ${counted(unshown, "patient")}. The totals and the funnel count everyone, and cohort.csv and "chartsift review" list everyone.`
      : undefined;
  return screeningPage(
    { protocol: run.protocol, overview: overviewOf(summary), report: { rows, records } },
    run,
    limits,
  );
}
