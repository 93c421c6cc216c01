import { isUtf8 } from "node:buffer";
import { CsvError } from "csv-parse";
import { NOT_UTF8, UnreadableError } from "../../platform/errors.js";
import { LIMITS, over } from "../../platform/limits.js";
import { unparsedReason } from "../../platform/tables/csv-rows.js";
import { plainName } from "../../platform/tables/find-header.js";
import { parseRecords } from "../../platform/tables/read-delimited.js";
import { cutShort, type ReleaseFile, readHead } from "./release-file.js";

const MAX_FIELDS = 256;

/** The row being scanned, as offsets into its bytes. Most fields of a release are never made into strings. */
export class ReleaseRow {
  bytes: Buffer = Buffer.alloc(0);
  /** Where each field starts. The entry after the last field's is one past its end. */
  readonly starts = new Int32Array(MAX_FIELDS);
  count = 0;
  line = 0;

  text(field: number): string {
    return this.bytes.toString(undefined, this.starts[field], this.starts[field + 1] - 1);
  }

  /** For ASCII text. */
  is(field: number, text: string): boolean {
    const start = this.starts[field];
    if (this.starts[field + 1] - 1 - start !== text.length) return false;
    // Backwards, because SNOMED CT's ids differ at the end.
    for (let at = text.length - 1; at >= 0; at--) if (this.bytes[start + at] !== text.charCodeAt(at)) return false;
    return true;
  }

  /** The digits that follow the first `skip` characters, up to `limit` of them; -1 if there are none. */
  number(field: number, skip = 0, limit = 15): number {
    const start = this.starts[field] + skip;
    const end = Math.min(this.starts[field + 1] - 1, start + limit);
    let value = 0;
    for (let at = start; at < end; at++) {
      const digit = this.bytes[at] - 48;
      if (digit < 0 || digit > 9) return -1;
      value = value * 10 + digit;
    }
    return start < end ? value : -1;
  }
}

const [LINE_FEED, RETURN, HASH] = [10, 13, 35];

interface RowShape {
  delimiter: string;
  /** Every row must have this many. Without it, the first row is a header that says how many. */
  fields?: number;
}

/** Calls `onRow` for each row of a table that has no quoting. Empty lines and `#` lines are passed over. Counts rows. */
export async function scanRows(file: ReleaseFile, shape: RowShape, onRow: (row: ReleaseRow) => void): Promise<number> {
  const delimiter = shape.delimiter.charCodeAt(0);
  const row = new ReleaseRow();
  let { fields } = shape;
  let rows = 0;
  let endsWithReturn = false;

  // Takes whole lines only.
  function scan(bytes: Buffer): void {
    if (!isUtf8(bytes)) throw new UnreadableError(file.path, NOT_UTF8);
    row.bytes = bytes;
    const hasMark = row.line === 0 && bytes[0] === 0xef && bytes[1] === 0xbb;
    for (let start = hasMark ? 3 : 0; start < bytes.length; ) {
      const end = splitRow(row, start, delimiter);
      const isEmpty = row.starts[row.count] === start + 1 || bytes[start] === HASH;
      endsWithReturn = bytes[end - 1] === RETURN;
      start = end + 1;
      row.line++;
      if (isEmpty) continue;
      if (fields === undefined) fields = row.count;
      else if (row.count !== fields) throw cutShort(file, `the row has ${row.count} fields, not ${fields}`, row.line);
      else {
        rows++;
        onRow(row);
      }
    }
  }

  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of file.read()) {
    const [first, last] = [chunk.indexOf(LINE_FEED) + 1, chunk.lastIndexOf(LINE_FEED) + 1];
    if (first > 0) {
      scan(Buffer.concat([rest, chunk.subarray(0, first)]));
      scan(chunk.subarray(first, last));
    }
    rest = first > 0 ? chunk.subarray(last) : Buffer.concat([rest, chunk]);
    if (rest.length > LIMITS.text.most) throw cutShort(file, `the row is ${over(LIMITS.text)}`, row.line + 1);
  }
  // SNOMED CT ends every line with CRLF, and a cut within its last column would otherwise pass.
  if (rest.length > 0 && endsWithReturn) throw cutShort(file, "the last row has no line end", row.line + 1);
  if (rest.length > 0) scan(Buffer.concat([rest, Buffer.of(LINE_FEED)]));
  return rows;
}

/** Returns the offset of the row's line feed. */
function splitRow(row: ReleaseRow, start: number, delimiter: number): number {
  const { bytes, starts } = row;
  let count = 0;
  let at = start;
  starts[0] = start;
  for (let byte = bytes[at]; byte !== LINE_FEED; byte = bytes[++at]) if (byte === delimiter) starts[++count] = at + 1;
  starts[++count] = at > start && bytes[at - 1] === RETURN ? at : at + 1;
  row.count = count;
  return at;
}

/**
 * Scans a publisher's table by its header. Bare tabs mean no quoting, as Athena writes; anything else is CSV.
 * `readerFor` is given a way to find columns, and returns what to do with each row.
 */
export async function scanNamedRows(
  file: ReleaseFile,
  readerFor: (column: (name: string) => number, has: (name: string) => boolean) => (row: ReleaseRow) => void,
): Promise<void> {
  const [header] = (await readHead(file)).split(/\r?\n/);
  const delimiter = /[\t,;|]/.exec(header)?.[0] ?? ",";
  const names = header.split(delimiter).map(plainName);
  const has = (name: string) => names.includes(plainName(name));
  const onRow = readerFor((name) => {
    if (!has(name)) throw new UnreadableError(file.path, `it has no ${name} column`);
    return names.indexOf(plainName(name));
  }, has);
  const isBare = delimiter === "\t" && !header.includes('"');
  await scanRows(isBare ? file : { ...file, read: () => unquote(file, delimiter) }, { delimiter: "\t" }, onRow);
}

async function* unquote(file: ReleaseFile, delimiter: string): AsyncGenerator<Buffer> {
  const lineOf = (cells: string[]) => `${cells.map((cell) => cell.replace(/[\t\r\n]+/g, " ")).join("\t")}\n`;
  try {
    for await (const records of parseRecords(Buffer.alloc(0), file.read(), delimiter))
      yield Buffer.from(records.map(({ cells }) => lineOf(cells)).join(""));
  } catch (error) {
    throw error instanceof CsvError ? cutShort(file, unparsedReason(error)) : error;
  }
}

const SLOT = 3;

/** Numbers the distinct values of a field from 0, by a 64-bit hash of their bytes. Ids too long for a number fit too. */
export class FieldTable {
  size = 0;
  // Each slot is the hash's two halves, then the value's number plus one.
  private slots = new Int32Array(1024 * SLOT);
  private high = 0;
  private low = 0;

  /** -1 if it was never added. */
  indexOf(row: ReleaseRow, field: number): number {
    return this.size === 0 ? -1 : this.slots[this.find(row, field) + 2] - 1;
  }

  add(row: ReleaseRow, field: number): number {
    if (this.size * 2 * SLOT >= this.slots.length) this.grow();
    const slot = this.find(row, field);
    if (this.slots[slot + 2] === 0) this.fill(slot, this.high, this.low, ++this.size);
    return this.slots[slot + 2] - 1;
  }

  private find({ bytes, starts }: ReleaseRow, field: number): number {
    let high = 0x811c9dc5 | 0;
    let low = 0;
    for (let at = starts[field], end = starts[field + 1] - 1; at < end; at++) {
      high = Math.imul(high ^ bytes[at], 0x01000193);
      low = Math.imul(low + bytes[at], 0x2c1b3c6d);
      low ^= low >>> 15;
    }
    this.high = high;
    this.low = low;
    return this.slotOf(high, low);
  }

  private slotOf(high: number, low: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let place = low & mask; ; place = (place + 1) & mask) {
      const slot = place * SLOT;
      if (slots[slot + 2] === 0 || (slots[slot] === high && slots[slot + 1] === low)) return slot;
    }
  }

  private fill(slot: number, high: number, low: number, number: number): void {
    this.slots[slot] = high;
    this.slots[slot + 1] = low;
    this.slots[slot + 2] = number;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0) this.fill(this.slotOf(old[at], old[at + 1]), old[at], old[at + 1], old[at + 2]);
    }
  }
}

/** For a field with few distinct values: works out each one's meaning once. */
export function memoizeField<Value>(field: number, meaningOf: (text: string) => Value): (row: ReleaseRow) => Value {
  const table = new FieldTable();
  const values: Value[] = [];
  return (row) => {
    const index = table.add(row, field);
    if (index === values.length) values.push(meaningOf(row.text(field)));
    return values[index];
  };
}
