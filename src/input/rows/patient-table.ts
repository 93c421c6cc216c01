import type { HeaderOptions } from "../../platform/tables/find-header.js";
import type { RowPlace } from "../note.js";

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
