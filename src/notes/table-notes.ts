import { UNPAIRED_QUOTE } from "../io/csv-rows.js";
import type { Header } from "../io/find-header.js";
import { readTable } from "../io/read-table.js";
import type { TableRow } from "../io/table-row.js";
import { NOT_UTF8 } from "../io/unreadable-error.js";
import type { NoteFile } from "./list-note-files.js";
import { type NoteColumn, noteTable } from "./note-columns.js";
import type { NoteOptions } from "./note-options.js";
import type { NoteSource } from "./note-source.js";
import { type NoteRow, rowNotes } from "./row-notes.js";
import { markWrappedLines, WRAPPED } from "./wrapped-lines.js";

const LIKE_DATE = /date|dttm|time|(?:^|[\s_])dt$/i;
const NOT_OF_NOTE = /birth|death|deceased/i;

export const tableNotes: NoteSource = (file, options) => rowNotes(() => readRows(file, options), file, options);

async function* readRows(file: NoteFile, options: NoteOptions): AsyncGenerator<NoteRow> {
  const { path } = file;
  const onOtherSheet = (name: string) => options.onWarning?.(`${path}: the sheet "${name}" holds no notes`);
  function accepts({ names, positions }: Header<NoteColumn>): boolean {
    const unused =
      positions.date === undefined && names.find((name) => LIKE_DATE.test(name) && !NOT_OF_NOTE.test(name));
    if (unused)
      options.onWarning?.(`${path}: the notes are undated. If "${unused}" is their date, name it with --date-column`);
    return true;
  }
  const rows = readTable(path, { ...noteTable(options, file), keepBadRows: true, onOtherSheet, accepts });
  for await (const row of markWrappedLines(rows)) {
    const { text = 0, id = 0, patient = 0 } = row.header.positions;
    if (row.isPiece) yield { line: row.line, values: { patient: row.cutFrom || undefined }, fault: WRAPPED };
    else if (row.cells.length <= Math.max(text, id, patient)) {
      yield {
        line: row.line,
        values: {},
        fault: "the row has too few cells; put quotes round cells that hold line breaks",
      };
    } else yield row.fault ? { line: row.line, values: trustedValues(row), fault: row.fault } : row;
  }
}

/** Where cells have slipped, those after the text may be pieces of it, which must not be shown as ids. */
function trustedValues({ values, cells, header, fault }: TableRow<NoteColumn>): NoteRow["values"] {
  const { text = 0, id = 0, patient = 0 } = header.positions;
  const hasSlipped = cells.length > header.names.length && fault !== NOT_UTF8;
  if (fault === UNPAIRED_QUOTE || (hasSlipped && Math.max(id, patient) > text)) return {};
  return { id: values.id, patient: values.patient };
}
