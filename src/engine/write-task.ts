import { join } from "node:path";
import { addDropped, noneDropped } from "../models/asking/dropped.js";
import { formatCount } from "../platform/format-count.js";
import { jsonFile } from "../platform/json.js";
import { PATIENT_STYLE } from "../tasks/drugs/results/patient-section.js";
import type { WriteRelationsOptions } from "../tasks/drugs/results/write-relations.js";
import { cautionsOf, type Shortfalls } from "./pages/cautions-of.js";
import { createSections } from "./pages/create-sections.js";
import { failuresSection } from "./pages/failures-section.js";
import { type Html, html } from "./pages/html.js";
import { htmlPage, tiles } from "./pages/html-page.js";
import { markedText } from "./pages/marked-text.js";
import type { ReadNote, Row } from "./task.js";
import { formatRows, rowsFile } from "./task-rows.js";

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

const FORMAT_VERSION = 1;

/** Writes a task's rows as its notes come, then the report and manifest. An earlier run's stay until all are whole. */
export async function writeTask(
  name: string,
  results: AsyncIterable<ReadNote>,
  { folder, failures, manifest, about, reportWithoutText: withoutText = false }: Omit<WriteRelationsOptions, "formats">,
): Promise<TaskSummary> {
  const counts = { notes: 0, rows: 0, unknown: 0 };
  const summary: Omit<TaskSummary, "report"> = {
    counts,
    dropped: noneDropped(),
    failedNotes: [],
    failures,
  };
  return folder.write(async (open) => {
    const file = open(rowsFile(name));
    const sections = createSections();
    for await (const result of results) {
      const { note, rows, dropped, failure } = result;
      counts.notes++;
      counts.rows += rows.length;
      counts.unknown += rows.filter(({ value }) => value === null).length;
      addDropped(summary.dropped, dropped);
      if (failure) summary.failedNotes.push({ note: note.id, patient: note.patient, reason: failure });
      else if (rows.length === 0) continue;
      file.write(formatRows(name, result));
      sections.add(() => noteSection(result, withoutText));
    }
    const { shown, unshown } = sections;
    const facts = Object.entries(about).map(([label, value]) => `${label}: ${value}`);
    const body = html`<p class="facts quiet">${facts.join(" · ")}</p>${tiles(counts)}
${cautionsOf(summary).map((caution) => html`<p class="notice">${caution}</p>`)}${failuresSection(failures)}
<h2>By note</h2>${unshown > 0 && html`<p class="quiet">This page leaves out ${formatCount(unshown)} notes. All rows are in ${rowsFile(name)}.</p>`}
${shown}`;
    const style = `${PATIENT_STYLE}mark.found { background: #fbdc74; }`;
    open("report.html").write(htmlPage({ title: `Extracted: ${name}`, body, withoutText, style }));
    const record = { formatVersion: FORMAT_VERSION, ...manifest(), ...summary };
    open("manifest.json").write(jsonFile(record));
    return { ...summary, report: join(folder.path, "report.html") };
  });
}
