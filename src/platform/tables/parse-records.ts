import { CsvError, parse } from "csv-parse";
import { LIMITS } from "../limits.js";
import { CSV_OPTIONS } from "./csv-rows.js";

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
