import { readFileSync } from "node:fs";
import { type Html, html } from "../../../engine/pages/html.js";
import { failuresSection, htmlPage } from "../../../engine/pages/html-page.js";
import { placeInFile } from "../../../platform/errors.js";
import { counted } from "../../../platform/format.js";
import { packagePath } from "../../../platform/paths.js";
import type { Cohort } from "../decisions/open-cohort.js";
import type { StoredRun } from "../decisions/review-store.js";
import { ANSWERS, LONGEST_COMMENT } from "../ranking/decision.js";
import { type CitedRecord, withoutText } from "../ranking/pack-patient.js";
import { STATUSES } from "../ranking/standing.js";
import { cautions, type ScreeningSummary } from "../ranking/summary.js";
import type { Deceased } from "../vital-status.js";
import { SCREENING_STYLE } from "./screening-style.js";
import { funnelView, gridView, overviewView } from "./views/cohort-view.js";
import { legend } from "./views/labels.js";
import { type CohortRow, OUTCOMES, type Overview, PAGE_SIZE, type PageData, REVIEW_STATES } from "./views/page-data.js";

function decisionFormView(): Html {
  const options = ANSWERS.map(
    (answer) => html`<label><input type="radio" name="verdict" value="${answer}" required> ${answer}</label>`,
  );
  return html`<form id="decide" autocomplete="off"><div role="radiogroup" aria-label="Your verdict">${options}</div>
<button type="button" class="link" id="withdraw" hidden>Withdraw decision</button>
<div class="entry"><input name="comment" maxlength="${LONGEST_COMMENT}" placeholder="Comment" aria-label="Comment">
<button class="primary">Confirm</button></div></form>`;
}

const DECEASED_SHOWN = 100;

/** The patients who were not screened because they had died, or nothing if there were none. */
function deceasedSection(deceased: readonly Deceased[]): Html {
  if (deceased.length === 0) return html``;
  const rows = deceased.slice(0, DECEASED_SHOWN).map(
    ({ patient, died, lastContact, file, line, note }) =>
      html`<tr><th scope="row">${patient}</th><td>${died ?? "undated"}</td><td>${lastContact ?? "undated"}</td>
<td>${file === undefined ? `note ${note}` : placeInFile(file, line)}</td></tr>`,
  );
  return html`<h2 id="deceased">Deceased, not screened</h2>
${deceased.length > rows.length && html`<p class="quiet">The first ${rows.length} of ${deceased.length}. All are in cohort.csv.</p>`}
<div class="card scroll"><table><thead><tr><th>Patient</th><th>Died</th><th>Last contact</th><th>Recorded in</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

const KEYS = {
  "↑ ↓ ← →": "move",
  "j k": "next or previous patient",
  e: "next quote",
  "/": "search",
  Esc: "back to the grid",
};
const REVIEW_KEYS = { c: "confirm", "m n u": "met, not met or unknown, then a comment and Enter" };

function filterForm({ protocol, overview }: PageData): Html {
  const options = (names: readonly string[]) => names.map((name) => html`<option>${name}</option>`);
  const outcomes = protocol.criteria.map(
    ({ id }, at) =>
      html`<optgroup label="${id}">${Object.keys(OUTCOMES).map((name) => html`<option value="${at} ${name}">${id}: ${name}</option>`)}</optgroup>`,
  );
  return html`<form id="filter" role="search" autocomplete="off">
<input name="search" type="search" placeholder="Search patients and comments" aria-label="Search patients and comments">
<select name="status" aria-label="Status"><option value="">Any status</option>${options(STATUSES)}</select>
<select name="criterion" aria-label="Criterion"><option value="">Any criterion</option>${outcomes}</select>
<select name="review" aria-label="Show"><option value="">All patients</option>
${overview.audit && html`<option value="audit" selected>Audit sample</option>`}${options(Object.keys(REVIEW_STATES))}</select></form>`;
}

/** The page of both report.html and `chartsift review`. Totals and the first patients show even where scripts do not run. */
export function screeningPage(data: PageData, run: StoredRun, limits?: string | false): string {
  const { protocol, overview, report, review } = data;
  const facts = { ...run.about, Protocol: protocol.hash.slice(0, 12), ...(review && { Reviewer: review.reviewer }) };
  const keys = Object.entries({ ...KEYS, ...(review && REVIEW_KEYS) }).map(
    ([key, does]) => html`<li><kbd>${key}</kbd> ${does}</li>`,
  );
  const body = html`<div class="facts quiet"><span>${Object.entries(facts)
    .map((fact) => fact.join(": "))
    .join(" · ")}</span>
<nav><a href="#funnel">Funnel</a>${run.deceased.length > 0 && html`<a href="#deceased">Deceased</a>`}
${run.failures.length > 0 && html`<a href="#set-aside">Set aside</a>`}${review && html`<a href="gold.csv" download>Export gold labels</a>`}</nav></div>
<div id="overview">${overviewView(overview)}</div>
${limits && html`<p class="notice">${limits}</p>`}
<noscript><p class="notice">Reasons, evidence and further patients need JavaScript. The page fetches nothing from the internet.</p></noscript>
<h2 class="unseen">Cohort, best first</h2>
<div id="bench" class="card" aria-busy="true"><div>${filterForm(data)}
<div id="grid">${report && gridView(report.rows.slice(0, PAGE_SIZE), protocol.criteria)}</div>
<div class="pager quiet"><span id="saved" role="status"></span><span id="range" role="status"></span>
<button id="previous" type="button">Previous</button><button id="next" type="button">Next</button></div></div>
<aside aria-label="Reason and evidence"><div id="verdict"><div id="finding"></div>${review && decisionFormView()}</div><div id="evidence"></div></aside></div>
<p id="problem" role="alert"></p>
<ul class="legend quiet keys">${keys}</ul>${legend()}
<h2 id="funnel">Funnel</h2>
<p class="quiet">A patient is <b>removed</b> by the first criterion that rules them out. <b>Only reason</b> counts those whom nothing else
rules out, and <b>to check</b> those still in the running who wait on it.</p>
<div id="steps" class="card scroll" tabindex="0">${funnelView(overview, protocol.criteria)}</div>
${deceasedSection(run.deceased)}
${failuresSection(run.failures)}
<script type="application/json" id="data">${{ markup: JSON.stringify(data).replaceAll("<", "\\u003c") }}</script>`;
  return htmlPage({
    title: `${review ? "Review" : "Screening"}: ${protocol.name}`,
    body,
    style: SCREENING_STYLE,
    withoutText: run.reportWithoutText && !review,
    // The build bundles it from client/.
    script: readFileSync(packagePath("dist/tasks/screening/page/client.js"), "utf8"),
    isServed: review !== undefined,
  });
}

const PATIENTS_SHOWN = 200;
const CHARACTERS_SHOWN = 2_000_000;

export function overviewOf(summary: ScreeningSummary): Overview {
  return { counts: summary.counts, cautions: cautions(summary), funnel: summary.funnel };
}

/** report.html: totals for everyone, and the evidence of as many of the best as fit. */
export function screeningReport(summary: ScreeningSummary, { run, record: recordOf }: Cohort): string {
  const rows: CohortRow[] = [];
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
    unshown > 0 &&
    `The list, its filters and its search hold the best ${rows.length} and leave out ${counted(unshown, "patient")}. The totals and the funnel count everyone, and cohort.csv and "chartsift review" list everyone.`;
  const data = { protocol: run.protocol, overview: overviewOf(summary), report: { rows, records } };
  return screeningPage(data, run, limits);
}
