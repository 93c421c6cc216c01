import { UnreadableError } from "../errors.js";
import { type Header, type HeaderOptions, plainName } from "./find-header.js";

const SUMMARY = /^(?:(?:grand |sub-? ?)?totals?(?: (?:count|rows|records|patients))?|sum|count|average|mean):?$/i;
const FIGURE = /^[-+\d\s.,'%]*$|^\d[.,]\d+e[-+]\d+$/i;
// Under a header in Markdown or a SQL client's output, and round text copied from Markdown.
const RULE = /^(?::?[-=]{2,}[-=+ ]*:?|```\w*)$/;
const SQL_FOOTER = /^(?:\(\d+ rows?(?: affected)?\)|\d+ rows? selected\.?|completion time: \d.*)$/i;
const LONGEST = 200;

/** A blank row, a ruled line, a total, a SQL client's footer, or a header repeated where files were joined. */
function isNonDataRow({ cells, header }: RawRow<string>): boolean {
  const at = cells.findIndex((cell) => /\S/.test(cell));
  if (at < 0) return true;
  const first = cells[at].trim();
  if (first.length > LONGEST) return false;
  const restAre = (test: (cell: string, column: number) => boolean) =>
    cells.every((cell, column) => column <= at || cell.trim() === "" || test(cell.trim(), column));
  if (RULE.test(first) || SQL_FOOTER.test(first)) return restAre((cell) => RULE.test(cell));
  if (SUMMARY.test(first)) return restAre((cell) => FIGURE.test(cell));
  // Where files were joined, the second header's first name still has its byte order mark and quotes.
  const isName = (cell: string, column: number) => plainName(cell) === plainName(header.names[column] ?? "");
  return first.includes(header.names[at] || "\n") && isName(first, at) && restAre(isName);
}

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

/** A row with its values by column. Undefined for a row that holds no data. */
export function toTableRow<Column extends string>(
  row: RawRow<Column>,
  path: string,
  { columns, keepBadRows }: TableOptions<Column>,
): TableRow<Column> | undefined {
  const { line, cells, header, fault, isUnquoted } = row;
  if (fault && !keepBadRows) throw new UnreadableError(path, fault, line);
  if (!fault && isNonDataRow(row)) return undefined;
  const values = {} as Record<Column, string>;
  for (const column in columns) {
    const cell = cells[header.positions[column] ?? cells.length] ?? "";
    values[column] = cell.startsWith('="') ? cell.replace(AS_TEXT, "$1") : cell;
  }
  return { line, values, cells, header, fault, isUnquoted };
}

/** Whether an id or code is what a spreadsheet leaves of a long number, such as 1.23E+17. */
export const isRoundedNumber = (cell: string): boolean => /^\d(?:[.,]\d+)?e\+\d+$/i.test(cell);

export const rounded = (thing: "id" | "code"): string =>
  `a spreadsheet has rounded the ${thing}, as in 1.23E+11; export that column again as text`;
