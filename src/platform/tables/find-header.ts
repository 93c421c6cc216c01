import { createRequire } from "node:module";
import type { parse } from "csv-parse/sync";
import { NOT_UTF8, UnreadableError, WrongContentError } from "../errors.js";
import { decodeText } from "../files/read-text.js";

/** The names that each column may have, most preferred first. */
export type ColumnNames<Column extends string> = Record<Column, readonly string[]>;

// As in "DOB (mm/dd/yyyy)".
const DATE_PATTERN = /[\s([](?:[dmy]{1,4}[-/. ]){2}[dmy]{1,4}\b.*/i;

/** "Note ID", "note_id" and "NoteId" all give "noteid". */
export function plainName(name: string): string {
  return (
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "") || name.trim()
  );
}

/** Where each column is among `header`, for those that are there. */
export function matchColumns<Column extends string>(
  header: readonly string[],
  columns: ColumnNames<Column>,
): Partial<Record<Column, number>> {
  const plainHeader = header.map((name) => plainName(name.replace(DATE_PATTERN, "")));
  const positions: Partial<Record<Column, number>> = {};
  for (const column of Object.keys(columns) as Column[]) {
    const position = columns[column].map((name) => plainHeader.indexOf(plainName(name))).find((at) => at >= 0);
    if (position !== undefined) positions[column] = position;
  }
  return positions;
}

/** The synchronous CSV parser, loaded on first use so that commands which read no table start sooner. */
export const csvParser = (): typeof parse => createRequire(import.meta.url)("csv-parse/sync").parse;

export interface HeaderOptions<Column extends string> {
  columns: ColumnNames<Column>;
  /** The header is the row that has these. A table without the first is taken to hold something else. */
  required: readonly NoInfer<Column>[];
  /** Added to the refusal when a required column is missing. */
  hint?: string;
}

interface HeaderRow {
  names: string[];
  line: number;
}

export interface Header<Column extends string> extends HeaderRow {
  positions: Partial<Record<Column, number>>;
}

export const HEAD_BYTES = 64 * 1024;
export const MAX_TITLE_LINES = 30;

function splitLine(line: string, delimiter: string): string[] {
  // With no line ending named, the parser would look for one at every character.
  const options = { delimiter, record_delimiter: "\n", relax_quotes: true, skip_records_with_error: true };
  const [names = []] = csvParser()(line, options);
  return names.map((name) => name.trim());
}

/** Each line of a text table's first bytes, split at each separator that it may have. */
function* headerLines(path: string, head: Buffer): Generator<(HeaderRow & { delimiter: string; end: number })[]> {
  let delimiters = /\.(tsv|tab)(\.gz)?$/i.test(path) ? ["\t", ",", ";", "|"] : [",", "\t", ";", "|"];
  let line = 0;
  // Latin-1 has a character for each byte, so that `end` counts bytes.
  for (const match of head.toString("latin1").matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const bytes = Buffer.from(match[1], "latin1");
    if (++line === 1 && decodeText(bytes) === undefined) throw new UnreadableError(path, NOT_UTF8);
    const text = bytes.toString().replace(/^\ufeff/, "");
    const declared = line === 1 ? /^"?sep=(.)/i.exec(text) : null;
    if (declared) delimiters = [declared[1]];
    yield delimiters
      .map((delimiter) => ({ names: splitLine(text, delimiter), delimiter, line, end: match.index + match[0].length }))
      // "note,text" is two names, though it reads as "note text" when split at tabs.
      .filter(({ names }) => names.length !== 1 || !/[,;|\t]/.test(names[0]));
  }
}

/** Finds a text table's header and separator in its first bytes, below any title rows or `sep=` line. */
export function findHeader<Column extends string>(path: string, head: Buffer, options: HeaderOptions<Column>) {
  return chooseHeader(path, headerLines(path, head), options);
}

/** Finds a table's header below any title rows, given the ways in which each of its first lines can be read. */
export function chooseHeader<Column extends string, Candidate extends HeaderRow>(
  path: string,
  lines: Iterable<Candidate[]>,
  { columns, required, hint }: HeaderOptions<Column>,
): Candidate & Header<Column> {
  const missingFrom = (header?: Header<Column>) => required.filter((column) => header?.positions[column] === undefined);
  const known = (header?: Header<Column>) => new Set(Object.values(header?.positions ?? {})).size;
  const score = (header?: Header<Column>) => known(header) - 1000 * missingFrom(header).length;
  let best: (Candidate & Header<Column>) | undefined;
  let count = 0;
  for (const rows of lines) {
    for (const row of rows) {
      const header = { ...row, positions: matchColumns(row.names, columns) };
      const isWider = score(header) === score(best) && known(header) > 0 && best?.names.filter(Boolean).length === 1;
      if (score(header) > score(best) || (isWider && row.names.filter(Boolean).length > 1)) best = header;
    }
    // A title such as "Notes" can pass for one column's name, but hardly for two.
    if (++count > MAX_TITLE_LINES || score(best) >= 2) break;
  }
  const missing = missingFrom(best);
  if (!best || missing.length > 0) {
    const wanted = missing.map((column) => `no ${column} column (looked for: ${columns[column].join(", ")})`);
    const Refusal = missing[0] === required[0] ? WrongContentError : UnreadableError;
    throw new Refusal(path, `found ${wanted.join(" and ") || "no header row"}${hint ? `. ${hint}` : ""}`);
  }
  const { names, positions } = best;
  for (const position of Object.values<number | undefined>(positions)) {
    const name = names[position ?? 0];
    if (names.filter((other) => plainName(other) === plainName(name)).length > 1) {
      throw new UnreadableError(path, `two columns are named "${name}"; rename one`, best.line);
    }
  }
  return best;
}
