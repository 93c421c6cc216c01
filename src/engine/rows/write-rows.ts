import { join } from "node:path";
import { addDropped, noneDropped } from "../../models/asking/dropped.js";
import { formatCount } from "../../platform/format.js";
import { cautionsOf, type Shortfalls } from "../pages/cautions-of.js";
import { createSections, extractionPage, markedText, type ReportOptions } from "../pages/extraction-page.js";
import { type Html, html } from "../pages/html.js";
import type { ReadNote, Row } from "../task.js";
import type { OpenFiles, Written } from "../write-results.js";
import { formatRows, rowsFile } from "./row-file.js";

const ROWS_SHOWN = 200;

/** A note's rows, beside its text with their spans marked. Any value may be a quote, so without text there is a count. */
function noteSection({ note, rows, failure }: ReadNote, withoutText: boolean): Html {
  const heading = html`<h3>Patient ${note.patient}, note ${note.id}${note.date && `, ${note.date}`}</h3>
${failure && html`<p class="notice">Not read in full: ${failure}</p>`}`;
  if (withoutText) return html`<section class="card">${heading}<p>${rows.length} found</p></section>`;
  const names = [...new Set(rows.flatMap(({ fields = {} }) => Object.keys(fields)))];
  const hasTargets = rows.some(({ target }) => target);
  const cells = ({ target, value, fields, source }: Row) => [
    ...(hasTargets ? [target && note.text.slice(target.start, target.end)] : []),
    value ?? "unknown",
    ...names.map((name) => fields?.[name] ?? ""),
    source,
  ];
  const header = [...(hasTargets ? ["asked about"] : []), "found", ...names, "decided by"];
  const marks = rows.flatMap(({ target, spans }) => [
    ...(target ? [{ ...target, kind: "target" }] : []),
    ...spans.map((span) => ({ ...span, kind: "found" })),
  ]);
  return html`<section class="card">${heading}<div class="beside"><div tabindex="0"><table>
<thead><tr>${header.map((name) => html`<th>${name}</th>`)}</tr></thead>
<tbody>${rows.slice(0, ROWS_SHOWN).map((row) => html`<tr>${cells(row).map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>
${rows.length > ROWS_SHOWN && html`<p class="quiet">The first ${ROWS_SHOWN} of ${rows.length}.</p>`}</div>
<div class="note" tabindex="0">${markedText(note.text, marks)}</div></div></section>`;
}

export interface TaskSummary extends Shortfalls {
  /** `unknown` counts the rows that have no answer. */
  counts: { notes: number; rows: number; unknown: number };
  /** The report's path. */
  report: string;
}

/** Writes a task's rows as its notes come, then the report. */
export async function writeRows(
  name: string,
  results: AsyncIterable<ReadNote>,
  { path, open }: OpenFiles,
  options: ReportOptions,
): Promise<Written<TaskSummary>> {
  const counts = { notes: 0, rows: 0, unknown: 0 };
  const { failures, withoutText = false } = options;
  const outcome: Omit<TaskSummary, "report"> = { counts, dropped: noneDropped(), failedNotes: [], failures };
  const file = open(rowsFile(name));
  const sections = createSections();
  for await (const result of results) {
    const { note, rows, dropped, failure } = result;
    counts.notes++;
    counts.rows += rows.length;
    counts.unknown += rows.filter(({ value }) => value === null).length;
    addDropped(outcome.dropped, dropped);
    if (failure) outcome.failedNotes.push({ note: note.id, patient: note.patient, reason: failure });
    else if (rows.length === 0) continue;
    file.write(formatRows(name, result));
    sections.add(() => noteSection(result, withoutText));
  }
  const { shown, unshown } = sections;
  const body = html`<h2>By note</h2>${unshown > 0 && html`<p class="quiet">This page leaves out ${formatCount(unshown)} notes. All rows are in ${rowsFile(name)}.</p>`}
${shown}`;
  const style = "mark.found { background: #fbdc74; }";
  const content = { title: `Extracted: ${name}`, totals: [counts], cautions: cautionsOf(outcome), body, style };
  open("report.html").write(extractionPage(content, options));
  return { summary: { ...outcome, report: join(path, "report.html") }, outcome };
}
