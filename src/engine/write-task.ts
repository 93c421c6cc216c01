import { join } from "node:path";
import { addDropped, noneDropped } from "../models/asking/dropped.js";
import { formatCount } from "../platform/format-count.js";
import { jsonFile } from "../platform/format-json.js";
import { PATIENT_STYLE } from "../tasks/drugs/results/patient-section.js";
import type { WriteRelationsOptions } from "../tasks/drugs/results/write-relations.js";
import { noteSection } from "./note-section.js";
import { cautionsOf, type Shortfalls } from "./pages/cautions-of.js";
import { createSections } from "./pages/create-sections.js";
import { failuresSection } from "./pages/failures-section.js";
import { html } from "./pages/html.js";
import { htmlPage } from "./pages/html-page.js";
import { tiles } from "./pages/tiles.js";
import type { ReadNote } from "./task.js";
import { formatRows, rowsFile } from "./task-rows.js";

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
