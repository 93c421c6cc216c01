import { UnreadableError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { type Header, type HeaderOptions, matchColumns } from "../../platform/tables/find-header.js";
import { readTable } from "../../platform/tables/read-table.js";
import { type TableRow, toTableRow } from "../../platform/tables/table-row.js";
import type { NoteFile } from "../list-note-files.js";
import type { RowPlace } from "../note.js";
import { type CheckedRow, markWrappedLines } from "./wrapped-lines.js";

/** A row of a table about patients, whether CSV, Parquet or xlsx. */
export interface PatientRow<Column extends string> {
  /** Trimmed. Undefined where the column is missing, or the cell is empty, `NULL`, `NA` or the like. */
  values: Partial<Record<Column, string>>;
  /** As written. */
  cells: Record<Column, string>;
  place: RowPlace;
  /** A cell's date as YYYY-MM-DD, with day and month in the file's order. It throws a RowFault for a bad one. */
  date(column: Column): string | undefined;
}

/** A kind of table beside the notes, known by its `required` columns. Its patient column has one of the usual names. */
export interface PatientTable<Item, Column extends string = string> extends HeaderOptions<Column> {
  read(row: PatientRow<Column>): Item[];
}

/** Sets one row or resource aside as a failure of its patient. The message must not quote the row. */
export class RowFault extends Error {}

type Options<Column extends string> = HeaderOptions<Column> & { accepts?: (header: Header<Column>) => boolean };

/** Objects have no header, so a file is given up if this many at its start lack the fields. */
export const ROWS_TO_FIND_FIELDS = 100;

async function* objectRows<Column extends string>(path: string, options: Options<Column>) {
  let [count, isWanted] = [0, false];
  let header: Header<Column> = { names: [], line: 0, positions: {} };
  for await (const { line, value } of readJsonLines(path, { keepBadLines: true })) {
    const names = Object.keys(value);
    if (names.join() !== header.names.join()) header = { names, line, positions: matchColumns(names, options.columns) };
    const { positions } = header;
    if (options.required.every((column) => positions[column] !== undefined) && options.accepts?.(header) !== false) {
      isWanted = true;
      const cells = Object.values(value).map((field) => (typeof field === "object" ? "" : String(field)));
      const row: TableRow<Column> | undefined = toTableRow({ line, cells, header }, path, options);
      if (row) yield row;
    } else if (!isWanted && ++count === ROWS_TO_FIND_FIELDS) return;
  }
}

/** The rows of a table, faulty ones too, or the objects of JSON Lines as rows. */
export function readRows<Column extends string>(
  { path, format }: NoteFile,
  options: Options<Column>,
): AsyncGenerator<CheckedRow<Column>> {
  return format === "json lines"
    ? objectRows(path, options)
    : markWrappedLines(readTable(path, { ...options, keepBadRows: true }));
}

/** For a first look at a file: it ends quietly at a fault, which the file's own reader will report. */
export async function* untilUnreadable<Item>(rows: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* rows;
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
  }
}
