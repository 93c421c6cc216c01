import { UnreadableError, WrongContentError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { matchColumns } from "../../platform/tables/match-columns.js";
import type { NoteFile } from "../list-note-files.js";
import { COLUMN_HINT, type NoteColumn, namedColumns, noteColumns, STATUS_COLUMNS } from "../note-columns.js";
import type { NoteOptions } from "../note-options.js";
import type { NoteSource } from "../note-source.js";
import { ROWS_TO_FIND_FIELDS } from "../rows/read-rows.js";
import { type NoteRow, rowNotes } from "../rows/row-notes.js";

export const jsonLinesNotes: NoteSource = (file, options) => rowNotes(() => objectRows(file, options), file, options);

async function* objectRows(file: NoteFile, options: NoteOptions): AsyncGenerator<NoteRow> {
  const { path } = file;
  const columns = noteColumns(options, file);
  const unseen = new Set<NoteColumn>(["text", ...namedColumns(options)]);
  // There is no header, so the first rows wait until they have shown that the file has the fields.
  const waiting: NoteRow[] = [];
  let hasObject = false;
  let shape: string | undefined;
  let positions: Partial<Record<NoteColumn, number>> = {};
  for await (const { line, value, fault } of readJsonLines(path, { keepBadLines: true })) {
    hasObject ||= !fault;
    const keys = Object.keys(value);
    if (keys.join() !== shape) {
      shape = keys.join();
      positions = matchColumns(keys, columns);
      for (const column of unseen) if (positions[column] !== undefined) unseen.delete(column);
    }
    waiting.push(fault ? { line, values: {}, fault } : toRow(line, Object.values(value), positions));
    if (unseen.size === 0) yield* waiting.splice(0);
    else if (waiting.length >= ROWS_TO_FIND_FIELDS) break;
  }
  if (unseen.size > 0 && waiting.length > 0 && !hasObject)
    throw new UnreadableError(path, waiting[0].fault ?? "", waiting[0].line);
  if (unseen.size > 0) {
    const [column] = unseen;
    const Refusal = column === "text" ? WrongContentError : UnreadableError;
    throw new Refusal(path, `found no ${column} field (looked for: ${columns[column].join(", ")}). ${COLUMN_HINT}`);
  }
}

function toRow(line: number, fields: unknown[], positions: Partial<Record<NoteColumn, number>>): NoteRow {
  const row: NoteRow = {
    line,
    values: {},
    lacksPatientColumn: positions.patient === undefined,
    fault: positions.text === undefined ? "the line has no text field" : undefined,
  };
  for (const column of ["text", "patient", "date", "id"] as const) {
    const field = fields[positions[column] ?? fields.length] ?? "";
    if (typeof field === "string") row.values[column] = field;
    // Past 2^53, different ids parse to the same number.
    else if (column !== "text" && Number.isSafeInteger(field)) row.values[column] = String(field);
    else row.fault = `the ${column} field must be a string`;
  }
  for (const [column, at = 0] of Object.entries(positions)) {
    if (column in STATUS_COLUMNS && typeof fields[at] !== "object")
      row.values[column as NoteColumn] = String(fields[at]);
  }
  return row;
}
