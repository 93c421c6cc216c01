import { isUtf8 } from "node:buffer";
import { NOT_UTF8, UnreadableError } from "../../platform/errors.js";
import { LIMITS, over } from "../../platform/limits.js";
import { cutShort, type ReleaseFile } from "./release-file.js";
import { Row } from "./row.js";

const [LINE_FEED, RETURN, HASH] = [10, 13, 35];

export interface RowShape {
  delimiter: string;
  /** Every row must have this many. Without it, the first row is a header that says how many. */
  fields?: number;
}

/** Calls `onRow` for each row of a table that has no quoting. Empty lines and `#` lines are passed over. Counts rows. */
export async function scanRows(file: ReleaseFile, shape: RowShape, onRow: (row: Row) => void): Promise<number> {
  const delimiter = shape.delimiter.charCodeAt(0);
  const row = new Row();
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
function splitRow(row: Row, start: number, delimiter: number): number {
  const { bytes, starts } = row;
  let count = 0;
  let at = start;
  starts[0] = start;
  for (let byte = bytes[at]; byte !== LINE_FEED; byte = bytes[++at]) if (byte === delimiter) starts[++count] = at + 1;
  starts[++count] = at > start && bytes[at - 1] === RETURN ? at : at + 1;
  row.count = count;
  return at;
}
