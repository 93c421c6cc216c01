import type { CsvError, Options } from "csv-parse";
import { UnreadableError } from "../errors.js";
import { LIMITS, over } from "../limits.js";
import { csvParser, findHeader, HEAD_BYTES, type Header } from "./find-header.js";
import { isFilled, type RawRow, type TableOptions, type TableRow, toTableRow } from "./table-row.js";

// An export that quotes nothing may have one note that starts with " and a later one that ends 5'10". To a CSV parser
// all between is one cell. What gives it away is that the cell's lines have ids and dates where the table has them.

/**
 * How much a line looks like a row. WIDE_ENOUGH: it has enough cells. MAY_BE: its first id has the shape of the table's
 * ids, or the table has none. LIKE: that id is of the same series, or another cell fits too. UNMISTAKABLE: both.
 */
const [UNLIKE, WIDE_ENOUGH, MAY_BE, LIKE, UNMISTAKABLE] = [0, 1, 2, 3, 4];

const DATE = /^\d{1,4}[-/.]\w{1,9}[-/.]\d{2,4}\b/;
const CODE = /^(?=.*\d)\S{1,64}(?: \S{1,64})?(?<![.):])$/;
const LONGEST_KEY = 80;
/** From this length on, an id's letters may be random. */
const LONG_ID = 6;

/** "E-1234" and "MR-7" are both "a-9". */
export const shapeOf = (id: string): string => id.replace(/\p{L}+/gu, "a").replace(/\d+/g, "9");

function kindOf(cell: string): "date" | "code" | undefined {
  return cell.length > LONGEST_KEY ? undefined : DATE.test(cell) ? "date" : CODE.test(cell) ? "code" : undefined;
}

/** "P99" is of one series with "P100", and of one shape with "B12". */
function likenessOfIds(a: string, b: string): number {
  const areLong = Math.min(a.length, b.length) >= LONG_ID;
  if (Math.abs(a.length - b.length) <= 1 && (areLong || a.replace(/\d/g, "") === b.replace(/\d/g, ""))) return LIKE;
  return areLong || shapeOf(a) === shapeOf(b) ? MAY_BE : WIDE_ENOUGH;
}

/** `text` is the column that may have swallowed rows. Its own separators shift the cells after it. */
function likeness(line: string[], row: string[], { width, text }: { width: number; text: number }): number {
  if (line.length < width) return UNLIKE;
  let score: number | undefined;
  for (let column = 0; column < width; column++) {
    if (column === text) continue;
    const [cell, model] = [line, row].map((cells) => cells.at(column < text ? column : column - width)?.trim() ?? "");
    const kind = kindOf(model);
    if (!kind || cell === "") continue;
    const fits = kindOf(cell) === kind;
    if (score === undefined) score = !fits ? UNLIKE : kind === "date" ? LIKE : likenessOfIds(cell, model);
    else if (fits) score++;
    if (score < MAY_BE || score === UNMISTAKABLE) break;
  }
  return score ?? MAY_BE;
}

interface QuotedRecord {
  /** As it is in the file. */
  written: Buffer;
  /** As parsed. Absent where the quote is never closed. */
  cells?: string[];
  /** The parser could not pair its quotes. */
  isUnpaired: boolean;
  /** The file has shown that it quotes cells on purpose. */
  isQuoting: boolean;
}

/**
 * Whether a record of several lines is really several rows. It gives each line's cells where all are plainly rows,
 * "doubtful" where they may be, and undefined for an ordinary quoted cell.
 */
function findSwallowedRows(
  { written, cells, isUnpaired, isQuoting }: QuotedRecord,
  { delimiter, width }: { delimiter: string; width: number },
): string[][] | "doubtful" | undefined {
  // Notes are full of commas and semicolons, but with a space after them, or within "150,000".
  const isInProse = /[,;]/.test(delimiter);
  const isSpaced = cells?.slice(1).some((cell) => /^ \d\S*$/.test(cell));
  const separator =
    isInProse && !isSpaced ? new RegExp(`${delimiter}(?! ${width === 2 ? "|\\d{3}\\b" : ""})`) : delimiter;
  if (width < 2 || cells?.every((cell) => !/[\r\n]/.test(cell) || cell.split(separator, 2).length < 2))
    return undefined;
  const lines = written
    .toString()
    .replace(/(?:\r\n?|\n)$/, "")
    .split(/\r\n?|\n/)
    .map((line) => line.split(separator));
  const row = cells ?? lines[0];
  const text = row.findIndex((cell) => (cells ? /[\r\n]/.test(cell) : cell.startsWith('"')));
  const filled = lines.filter((line) => line.some(isFilled));
  const scores = filled.map((line) => likeness(line, row, { width, text }));
  // A note in the last column starts on a whole row, and one in the first ends on one.
  const others = scores.slice(text === width - 1 ? 1 : 0, text === 0 ? -1 : undefined);
  const ending = lines.at(-1)?.at(text - width) ?? "";
  if (isUnpaired || /\d['’] ?[\d.]+"$/.test(ending)) {
    if (!isInProse && !isQuoting && scores.every((score) => score >= LIKE)) return lines;
    return others.some((score) => score >= (isInProse || isQuoting ? MAY_BE : WIDE_ENOUGH)) ? "doubtful" : undefined;
  }
  // The quotes are in order, and a note may well hold a table of its own. No stray quote stands round an id.
  if (text > 0 && lines[0][0].startsWith('"')) return undefined;
  const mayBeInches = !isQuoting && /\d"$/.test(ending);
  const endsInRow = (others.at(-1) ?? UNLIKE) >= (isQuoting ? UNMISTAKABLE : mayBeInches && !isInProse ? MAY_BE : LIKE);
  return endsInRow || (mayBeInches && others.includes(UNMISTAKABLE)) ? "doubtful" : undefined;
}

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

// A spreadsheet's "#N/A" or "#REF!" is a lost value, and no comment.
const COMMENT = /^#(?!N\/A$|[A-Z/0]+[!?]$)/;

/** `readTable` for the text of a small delimited table, where the caller cannot wait. Rows that start with `#` are comments. */
export function parseTable<Column extends string>(
  text: string,
  path: string,
  options: TableOptions<Column>,
): TableRow<Column>[] {
  const bytes = Buffer.from(text);
  const header = findHeader(path, bytes.subarray(0, HEAD_BYTES), options);
  const rows = new CsvRows(header);
  const table: TableRow<Column>[] = [];
  let start = 0;
  const body = bytes.subarray(header.end);
  const take = (cells: string[], { bytes: end }: { bytes: number }) => {
    for (const raw of rows.next(cells, body.subarray(start, end))) {
      const row = COMMENT.test(raw.cells[0]) ? undefined : toTableRow(raw, path, options);
      if (row) table.push(row);
    }
    start = end;
    return undefined;
  };
  try {
    csvParser()(body, { ...CSV_OPTIONS, delimiter: header.delimiter, ltrim: true, on_record: take });
  } catch (error) {
    throw error instanceof UnreadableError
      ? error
      : new UnreadableError(path, unparsedReason(error as CsvError), rows.line);
  }
  return table;
}
