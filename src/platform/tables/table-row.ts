import { UnreadableError } from "../unreadable-error.js";
import type { Header, HeaderOptions } from "./find-header.js";
import { isFurniture } from "./is-furniture.js";

export interface RawRow<Column extends string> {
  /** The line on which the row starts, or its number in a sheet or Parquet file. */
  line: number;
  /** Every cell, in the order of `header.names`. A short row has fewer. Of Parquet, only the known columns are filled. */
  cells: string[];
  header: Header<Column>;
  /** Why the row cannot be trusted. */
  fault?: string;
  /** A line of delimited text that has no quotes round its cells, so that a line break in one would end the row. */
  isUnquoted?: boolean;
}

export interface TableRow<Column extends string> extends RawRow<Column> {
  /** As written, not trimmed. Empty where the table or row lacks the column. */
  values: Record<Column, string>;
}

export interface TableOptions<Column extends string> extends HeaderOptions<Column> {
  /** Gives rows that have a `fault` too. Otherwise the first one refuses the table. */
  keepBadRows?: boolean;
  /** Sees the header of the table, or of each sheet. On false its rows are not read. */
  accepts?: (header: Header<Column>) => boolean;
  /** Takes the name of each sheet that lacks the columns, where another sheet has them. */
  onOtherSheet?: (name: string) => void;
}

export function isFilled(cell: string): boolean {
  return /\S/.test(cell);
}

// How a CSV keeps a spreadsheet from dropping an id's leading zeros.
const AS_TEXT = /^="([^"]*)"$/;

/** A row with its values by column. Undefined for one that is no record. */
export function toTableRow<Column extends string>(
  row: RawRow<Column>,
  path: string,
  { columns, keepBadRows }: TableOptions<Column>,
): TableRow<Column> | undefined {
  const { line, cells, header, fault, isUnquoted } = row;
  if (fault && !keepBadRows) throw new UnreadableError(path, fault, line);
  if (!fault && isFurniture(row)) return undefined;
  const values = {} as Record<Column, string>;
  for (const column in columns) {
    const cell = cells[header.positions[column] ?? cells.length] ?? "";
    values[column] = cell.startsWith('="') ? cell.replace(AS_TEXT, "$1") : cell;
  }
  return { line, values, cells, header, fault, isUnquoted };
}
