import { RefusedError, WrongContentError } from "../errors.js";
import { LIMITS, over } from "../limits.js";
import { chooseHeader, type Header, MAX_TITLE_LINES } from "./find-header.js";
import { readSheets } from "./read-sheets.js";
import type { RawRow, TableOptions } from "./table-row.js";

const REAL_DATE = /^\d{4}-(\d\d)-(\d\d)T[\d:.]+Z$/;
const TEXT_DATE = /^(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}(?: [\d: APM]{4,12})?$/;

/**
 * A spreadsheet that opens dates written in another order than its own makes dates of those that fit, with day and
 * month swapped, and leaves the rest as text. This watches one column for that pattern.
 */
class SwappedDates {
  private hasSwappable = false;
  private hasLeftOver = false;
  private isCleared = false;

  see(cell = ""): void {
    const real = REAL_DATE.exec(cell);
    const [, first, second] = (real ?? TEXT_DATE.exec(cell) ?? []).map(Number);
    if (first === undefined) return;
    const fitsBothWays = first <= 12 && second <= 12;
    if (fitsBothWays !== Boolean(real)) this.isCleared = true;
    else if (real) this.hasSwappable ||= first !== second;
    else this.hasLeftOver = true;
  }

  get isFound(): boolean {
    return this.hasSwappable && this.hasLeftOver && !this.isCleared;
  }
}

const FULL_CELL = 32_767;
const SWAPPED =
  "every date after the 12th of a month is text and the others are dates, so the spreadsheet has probably swapped their day and month. " +
  "Give the file that it was made from, or make the whole column dates";

function findFault(cells: string[]): string | undefined {
  if (cells.some(({ length }) => length > LIMITS.text.most)) return `a cell is ${over(LIMITS.text)}`;
  const isCut = cells.some(({ length }) => length === FULL_CELL);
  return isCut ? "Excel has cut a cell short at 32,767 characters; export the table as CSV" : undefined;
}

/** Streams the rows of every sheet that has the required columns. */
export async function* readWorkbook<Column extends string>(
  path: string,
  options: TableOptions<Column>,
): AsyncGenerator<RawRow<Column>> {
  const others: string[] = [];
  let isFound = false;
  let refusal = new WrongContentError(path, "every sheet is empty");
  for await (const { name, rows } of readSheets(path)) {
    const head: { names: string[]; line: number }[][] = [];
    for await (const { cells, line } of rows()) {
      if (head.push([{ names: cells.map((cell) => cell.trim()), line }]) > MAX_TITLE_LINES) break;
    }
    if (head.length === 0) continue;
    let header: Header<Column>;
    try {
      header = chooseHeader(path, head, options);
    } catch (error) {
      if (!(error instanceof WrongContentError)) throw error;
      refusal = error;
      others.push(name);
      continue;
    }
    isFound = true;
    if (options.accepts?.(header) === false) continue;
    const watched = (Object.values(header.positions) as number[]).map((at) => ({ at, dates: new SwappedDates() }));
    for await (const { line, cells } of rows()) {
      for (const { at, dates } of watched) dates.see(cells[at]);
      // A sheet stores no empty cells, so a short row is not a broken one.
      while (cells.length < header.names.length) cells.push("");
      if (line > header.line) yield { line, cells, header, fault: findFault(cells) };
    }
    const swapped = watched.find(({ dates }) => dates.isFound);
    // The rows already given are wrong too, so this ends the job and not only the file.
    if (swapped) throw new RefusedError(`${path}: in the column "${header.names[swapped.at]}", ${SWAPPED}`);
  }
  if (!isFound) throw refusal;
  for (const name of others) options.onOtherSheet?.(name);
}
