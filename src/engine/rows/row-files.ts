import { join } from "node:path";
import { z } from "zod";
import { type Note, noteHash } from "../../input/note.js";
import { addDropped, noneDropped } from "../../models/asking/dropped.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { formatCount } from "../../platform/format.js";
import { jsonLines } from "../../platform/json.js";
import { codePointOffsets, type Span } from "../../text/span.js";
import type { OpenFiles, Written } from "../folder/result-folder.js";
import { cautionsOf, type Shortfalls } from "../pages/cautions-of.js";
import { createSections, extractionPage, markedText, type ReportOptions } from "../pages/extraction-page.js";
import { type Html, html } from "../pages/html.js";
import type { Finding, ReadNote } from "../task.js";

const rowsFile = (task: string): string => `${task}.jsonl`;

type Line = Record<string, unknown>;

/** The tasks whose files have their own names for a row's value, fields and spans. */
const OWN_KEYS = new Map<string, Record<"write" | "read", (line: Line) => Line>>([
  [
    "medications",
    {
      write: ({ value, fields, spans, ...rest }) => ({ drug: value, ...(fields as Line), mentions: spans, ...rest }),
      read: (line) => ({ ...line, value: line.drug, fields: { status: line.status }, spans: line.mentions }),
    },
  ],
]);

/** One note's lines of a task's file. Offsets count code points. */
function formatRows(task: string, { note, rows }: ReadNote): string {
  const { toCodePoints } = codePointOffsets(note.text);
  const hash = rows.length > 0 ? noteHash(note) : "";
  const quote = ({ start, end, match }: Span & { match?: string }) => ({
    start: toCodePoints(start),
    end: toCodePoints(end),
    text: note.text.slice(start, end),
    match,
  });
  const lines = rows.map(({ value, fields, target, spans, source }) => {
    const found = { value, fields, target: target && quote(target), spans: spans.map(quote), decidedBy: source };
    const written = OWN_KEYS.get(task)?.write(found) ?? found;
    return { note: note.id, patient: note.patient, date: note.date, ...written, noteHash: hash };
  });
  return jsonLines(lines);
}

const span = z.object({ start: z.number(), end: z.number() });
const LINE = z.object({
  note: z.string(),
  value: z.string().nullable(),
  fields: z.record(z.string(), z.string().nullable()).optional(),
  target: span.optional(),
  spans: z.array(span),
  decidedBy: z.enum(["rules", "model", "encoder"]).default("model"),
  noteHash: z.string().optional(),
});

/** The rows that a run holds for these notes, by note. */
export async function readRows(folder: string, task: string, notes: readonly Note[]): Promise<Map<string, Finding[]>> {
  const file = join(folder, rowsFile(task));
  const known = new Map(
    notes.map((note) => [note.id, { hash: noteHash(note), ...codePointOffsets(note.text), rows: [] as Finding[] }]),
  );
  let [own, strangers] = [0, 0];
  for await (const { line, value } of readJsonLines(file)) {
    const { data } = LINE.safeParse(OWN_KEYS.get(task)?.read(value) ?? value);
    if (!data) throw new UnreadableError(file, "this is not a row that `extract` wrote", line);
    const note = known.get(data.note);
    if (!note) {
      strangers++;
      continue;
    }
    if (data.noteHash && data.noteHash !== note.hash) {
      throw new UnreadableError(file, "the gold's note has other text; run on the gold's notes", line);
    }
    own++;
    const inText = ({ start, end }: Span) => ({ start: note.toUtf16(start), end: note.toUtf16(end) });
    const { fields, target, spans, decidedBy: source } = data;
    note.rows.push({ value: data.value, fields, target: target && inText(target), spans: spans.map(inText), source });
  }
  if (own === 0 && strangers > 0) throw new RefusedError(`None of the notes in ${folder} is among the gold's.`);
  return new Map(Array.from(known, ([id, { rows }]) => [id, rows]));
}

const ROWS_SHOWN = 200;

/** A note's rows, beside its text with their spans marked. Any value may be a quote, so without text there is a count. */
function noteSection({ note, rows, failure }: ReadNote, withoutText: boolean): Html {
  const heading = html`<h3>Patient ${note.patient}, note ${note.id}${note.date && `, ${note.date}`}</h3>
${failure && html`<p class="notice">Not read in full: ${failure}</p>`}`;
  if (withoutText) return html`<section class="card">${heading}<p>${rows.length} found</p></section>`;
  const names = [...new Set(rows.flatMap(({ fields = {} }) => Object.keys(fields)))];
  const hasTargets = rows.some(({ target }) => target);
  const cells = ({ target, value, fields, source }: Finding) => [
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
