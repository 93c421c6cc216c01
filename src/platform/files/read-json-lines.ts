import { asUnreadable, NOT_UTF8, UnreadableError } from "../errors.js";
import { parseJson } from "../json.js";
import { LIMITS, over } from "../limits.js";
import { openBytes } from "./open-bytes.js";
import { decodeText, readText } from "./read-text.js";

const [LINE_FEED, RETURN] = [10, 13];

/** The lines of a stream, ended by LF, CRLF or CR. It stops at one that passes `mostBytes`, giving what it has of it. */
export async function* splitLines(chunks: AsyncIterable<Buffer>, mostBytes: number): AsyncGenerator<Buffer> {
  let begun: Buffer[] = [];
  let endedWithReturn = false;
  for await (const chunk of chunks) {
    let start = endedWithReturn && chunk[0] === LINE_FEED ? 1 : 0;
    const next = (byte: number) => (chunk.indexOf(byte, start) + 1 || Infinity) - 1;
    let [feed, ret] = [next(LINE_FEED), next(RETURN)];
    for (let end = Math.min(feed, ret); end < Infinity; end = Math.min(feed, ret)) {
      const piece = chunk.subarray(start, end);
      yield begun.length === 0 ? piece : Buffer.concat([...begun, piece]);
      begun = [];
      start = (feed === end + 1 ? feed : end) + 1;
      if (feed < start) feed = next(LINE_FEED);
      if (ret < start) ret = next(RETURN);
    }
    endedWithReturn = chunk.at(-1) === RETURN;
    begun.push(chunk.subarray(start));
    if (begun.reduce((size, piece) => size + piece.length, 0) > mostBytes) break;
  }
  yield Buffer.concat(begun);
}

interface JsonLine {
  /** In a JSON array, the object's number. */
  line: number;
  value: Record<string, unknown>;
  /** Why the line could not be read. Its `value` is then empty. */
  fault?: string;
  /** A faulty line as it is written, which may still tell whose it was. */
  text?: string;
}

const NOT_OBJECT = "the line is not one whole JSON object, as each must be in JSON Lines";
const STARTS_DOCUMENT = /^\ufeff?\s*(?:\[\s*(?:[{\]]|$)|\{\s*$)/;
const HEAD_BYTES = 64;
// Blank, or the fence of text that was copied from Markdown.
const NOTHING = /^(?:```\w*)?$/;

const isObject = (value: unknown): value is JsonLine["value"] =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function readLine(bytes: Buffer, path: string, line: number): JsonLine | undefined {
  // Trimming also takes off a byte order mark.
  const text = decodeText(bytes)?.trim();
  if (text === undefined) return { line, value: {}, fault: NOT_UTF8, text: bytes.toString() };
  if (NOTHING.test(text)) return undefined;
  try {
    const value = parseJson(text.endsWith(",") ? text.slice(0, -1) : text, path, NOT_OBJECT);
    return isObject(value) ? { line, value } : { line, value: {}, fault: NOT_OBJECT, text };
  } catch (error) {
    return { line, value: {}, fault: (error as UnreadableError).reason, text };
  }
}

function readDocument(path: string): JsonLine[] {
  return [parseJson(readText(path, LIMITS.json), path)]
    .flat()
    .map((value, at) =>
      isObject(value) ? { line: at + 1, value } : { line: at + 1, value: {}, fault: "the entry is no JSON object" },
    );
}

/**
 * Streams the objects of a JSON Lines file, gzipped or not. A JSON array, or one indented object, is read whole.
 * A bad line refuses the file, unless such lines are kept.
 */
export async function* readJsonLines(
  path: string,
  { keepBadLines = false, limit = LIMITS.text } = {},
): AsyncGenerator<JsonLine> {
  let line = 1;
  let isFirst = true;
  const checked = (row: JsonLine): JsonLine => {
    if (row.fault && !keepBadLines) throw new UnreadableError(path, row.fault, row.line);
    return row;
  };
  try {
    for await (const bytes of splitLines(openBytes(path), limit.most)) {
      if (isFirst && STARTS_DOCUMENT.test(bytes.toString(undefined, 0, HEAD_BYTES)))
        return yield* readDocument(path).map(checked);
      if (bytes.length > limit.most) throw new UnreadableError(path, `the line is ${over(limit)}`, line);
      const row = readLine(bytes, path, line);
      if (row) yield checked(row);
      isFirst &&= !row;
      line++;
    }
  } catch (error) {
    throw asUnreadable(error, path, line > 1 ? line : undefined);
  }
}
