import type { CsvError, Options } from "csv-parse";
import { LIMITS, over } from "../limits.js";
import type { Header } from "./find-header.js";
import { findSwallowedRows } from "./swallowed-rows.js";
import { isFilled, type RawRow } from "./table-row.js";

export const CSV_OPTIONS = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
} satisfies Options;

export const UNPAIRED_QUOTE =
  'a quote is not closed on its row, so rows run together; put quotes round every cell, and write a quote inside one as ""';

const [QUOTE] = Buffer.from('"');

/** In place of the parser's own message, which quotes the row. */
export function unparsedReason({ code }: CsvError): string {
  return `${code === "CSV_MAX_RECORD_SIZE" ? `the row is ${over(LIMITS.text)}, or a quote` : "a quote"} is never closed`;
}

function countLineBreaks(cell: string): number {
  const mark = cell.includes("\n") ? "\n" : "\r";
  let count = 0;
  for (let at = cell.indexOf(mark); at >= 0; at = cell.indexOf(mark, at + 1)) count++;
  return count;
}

/** Where the parser cannot pair a cell's opening quote it keeps it, and may have swallowed rows or cut one short. */
function hasUnpairedQuote(cells: string[], written: Buffer): boolean {
  return cells.some(
    (cell) =>
      cell.startsWith('"') &&
      !written.includes(`"${cell.replaceAll('"', '""')}"`) &&
      (/[\r\n]/.test(cell) || cell.split('"').length % 2 === 0),
  );
}

/** Makes rows of the parsed records below a header, counting their lines. */
export class CsvRows<Column extends string> {
  /** The line on which the next record starts. */
  line: number;
  private isQuoting = false;
  private readonly layout: { delimiter: string; width: number };

  constructor(private readonly header: Header<Column> & { delimiter: string }) {
    this.line = header.line + 1;
    this.layout = { delimiter: header.delimiter, width: header.names.length };
  }

  /** The rows of a record: one, unless a stray quote has run several together. `written` is the record as in the file. */
  next(cells: string[], written: Buffer): RawRow<Column>[] {
    const { line, layout } = this;
    const breaks = cells.reduce((sum, cell) => sum + countLineBreaks(cell), 0);
    this.line += 1 + breaks;
    const isUnpaired = hasUnpairedQuote(cells, written);
    // Only a program that quotes cells doubles the quotes inside them.
    this.isQuoting ||= breaks > 0 && !isUnpaired && cells.some((cell) => /[\r\n]/.test(cell) && cell.includes('"'));
    const swallowed =
      breaks > 0 && findSwallowedRows({ written, cells, isUnpaired, isQuoting: this.isQuoting }, layout);
    if (Array.isArray(swallowed)) return swallowed.map((own, at) => this.rowOf(own, line + at, true));
    if (swallowed || isUnpaired) return [{ line, cells, header: this.header, fault: UNPAIRED_QUOTE, isUnquoted: true }];
    this.isQuoting ||= breaks > 0;
    return [this.rowOf(cells, line, written[0] !== QUOTE && !written.includes(`${layout.delimiter}"`))];
  }

  /** The rows after a quote that is never closed, if the file merely quotes nothing. */
  rest(written: Buffer): RawRow<Column>[] | undefined {
    const swallowed = findSwallowedRows({ written, isUnpaired: true, isQuoting: this.isQuoting }, this.layout);
    return Array.isArray(swallowed) ? swallowed.map((own, at) => this.rowOf(own, this.line + at, true)) : undefined;
  }

  private rowOf(cells: string[], line: number, isUnquoted: boolean): RawRow<Column> {
    const { header, layout } = this;
    const fault = cells.slice(layout.width).some(isFilled)
      ? `the row has ${cells.length} cells and the header ${layout.width}; put quotes round cells that hold the separator`
      : undefined;
    return { line, cells, header, fault, isUnquoted };
  }
}
