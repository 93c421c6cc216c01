import { CsvError, parse } from "csv-parse";
import { asUnreadable, NOT_UTF8, UnreadableError } from "../errors.js";
import { openBytes, readStart } from "../files/open-bytes.js";
import { decodeText } from "../files/read-text.js";
import { LIMITS } from "../limits.js";
import { CSV_OPTIONS, CsvRows, UNPAIRED_QUOTE, unparsedReason } from "./csv-rows.js";
import { findHeader, HEAD_BYTES } from "./find-header.js";
import type { RawRow, TableOptions } from "./table-row.js";

export interface CsvRecord {
  cells: string[];
  /** The record as it is in the file. */
  bytes: Buffer;
}

/**
 * The records of each chunk. Those before an error are still given, which reading the parser as a stream would lose,
 * and the error holds the bytes after them as `unparsed`.
 */
export async function* parseRecords(
  first: Buffer,
  rest: AsyncIterable<Buffer>,
  delimiter: string,
): AsyncGenerator<CsvRecord[]> {
  const records: CsvRecord[] = [];
  // Slicing the input is far cheaper than the parser's `raw` option.
  let unparsed: Buffer = Buffer.alloc(0);
  let parsedBytes = 0;
  const parser = parse({
    delimiter,
    ...CSV_OPTIONS,
    on_record(cells, { bytes }) {
      records.push({ cells, bytes: unparsed.subarray(0, bytes - parsedBytes) });
      unparsed = unparsed.subarray(bytes - parsedBytes);
      parsedBytes = bytes;
      return undefined;
    },
  }).on("error", () => {});
  async function* feed(chunk?: Buffer) {
    if (chunk) unparsed = Buffer.concat([unparsed, chunk]);
    const error = await new Promise((done) => (chunk ? parser.write(chunk, done) : parser.end(done)));
    yield records.splice(0);
    if (error) throw Object.assign(error, { unparsed });
    // The parser's own limit counts only what is inside cells, and would let a row of separators grow without end.
    if (unparsed.length > LIMITS.text.most) throw new CsvError("CSV_MAX_RECORD_SIZE", "The row is too large");
  }
  yield* feed(first);
  for await (const chunk of rest) yield* feed(chunk);
  yield* feed();
}

/** Streams the rows below the header of a CSV or TSV table, gzipped or not. */
export async function* readDelimited<Column extends string>(
  path: string,
  options: TableOptions<Column>,
): AsyncGenerator<RawRow<Column>> {
  const stream = openBytes(path);
  let rows: CsvRows<Column> | undefined;
  try {
    const head = await readStart(stream.iterator({ destroyOnReturn: false }), HEAD_BYTES);
    const header = findHeader(path, head, options);
    if (options.accepts?.(header) === false) return;
    rows = new CsvRows(header);
    for await (const records of parseRecords(head.subarray(header.end), stream, header.delimiter)) {
      for (const { cells, bytes } of records)
        for (const row of checkEncoding(rows.next(cells, bytes), bytes)) yield row;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw asUnreadable(error, path, rows?.line);
    const unparsed = error.unparsed as Buffer;
    const rest = error.code === "CSV_QUOTE_NOT_CLOSED" && rows?.rest(unparsed);
    if (!rest) throw new UnreadableError(path, unparsedReason(error), rows?.line);
    yield* checkEncoding(rest, unparsed);
  } finally {
    stream.destroy();
  }
}

/** The parser writes U+FFFD for bad bytes, but a sound file may hold that character too. */
function checkEncoding<Column extends string>(rows: RawRow<Column>[], written: Buffer): RawRow<Column>[] {
  const isSuspect = (row: RawRow<Column>) =>
    row.fault !== UNPAIRED_QUOTE && row.cells.some((cell) => cell.includes("\ufffd"));
  if (!rows.some(isSuspect) || decodeText(written) !== undefined) return rows;
  return rows.map((row) => (isSuspect(row) ? { ...row, fault: NOT_UTF8 } : row));
}
