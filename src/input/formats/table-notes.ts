import { NOT_UTF8 } from "../../platform/errors.js";
import { UNPAIRED_QUOTE } from "../../platform/tables/csv-rows.js";
import type { Header } from "../../platform/tables/find-header.js";
import { readTable } from "../../platform/tables/read-table.js";
import type { NoteFile } from "../list-note-files.js";
import { type NoteColumn, noteTable } from "../note-columns.js";
import type { NoteOptions } from "../note-options.js";
import type { NoteSource } from "../note-source.js";
import { type NoteRow, rowNotes } from "../rows/row-notes.js";
import { type CheckedRow, markWrappedLines, WRAPPED } from "../rows/wrapped-lines.js";

const LIKE_DATE = /date|dttm|time|(?:^|[\s_])dt$/i;
const NOT_OF_NOTE = /birth|death|deceased/i;

export const tableNotes: NoteSource = (file, options) => rowNotes(() => tableRows(file, options), file, options);

async function* tableRows(file: NoteFile, options: NoteOptions): AsyncGenerator<NoteRow> {
  const { path } = file;
  const onOtherSheet = (name: string) => options.onWarning?.(`${path}: the sheet "${name}" holds no notes`);
  function accepts({ names, positions }: Header<NoteColumn>): boolean {
    const unused =
      positions.date === undefined && names.find((name) => LIKE_DATE.test(name) && !NOT_OF_NOTE.test(name));
    if (unused)
      options.onWarning?.(`${path}: the notes are undated. If "${unused}" is their date, name it with \`dateColumn\``);
    return true;
  }
  const rows = readTable(path, { ...noteTable(options, file), keepBadRows: true, onOtherSheet, accepts });
  for await (const row of markWrappedLines(rows)) {
    const lacksPatientColumn = row.header.positions.patient === undefined;
    for (const [values, fault] of valuesOf(row)) yield { line: row.line, values, fault, lacksPatientColumn };
  }
}

/** A row's values, or what can be trusted of them with its fault, once for each patient who may have lost a note by it. */
function valuesOf(row: CheckedRow<NoteColumn>): [NoteRow["values"], fault?: string][] {
  const { values, cells, header, fault, affectedPatients } = row;
  const { text = 0, id = 0, patient = 0 } = header.positions;
  if (affectedPatients) return affectedPatients.map((owner) => [{ patient: owner || undefined }, WRAPPED]);
  if (cells.length <= Math.max(text, id, patient))
    return [[{}, "the row has too few cells; put quotes round cells that hold line breaks"]];
  if (!fault) return [[values]];
  // The rows that a quote has swallowed may be anybody's.
  if (fault === UNPAIRED_QUOTE)
    return patient < text && values.patient
      ? [
          [{ patient: values.patient }, fault],
          [{}, fault],
        ]
      : [[{}, fault]];
  // Where cells have slipped, those after the text may be pieces of it, which must not be shown as ids.
  const hasSlipped = cells.length > header.names.length && fault !== NOT_UTF8;
  return [[hasSlipped && Math.max(id, patient) > text ? {} : { id: values.id, patient: values.patient }, fault]];
}
