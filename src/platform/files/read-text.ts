import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { asUnreadable, NOT_UTF8, UnreadableError } from "../errors.js";
import { BOMB, LIMITS, type Limit, mostUnpacked, over } from "../limits.js";
import { isGzipped } from "./open-bytes.js";

const tooLarge = (path: string, limit: Limit) => new UnreadableError(path, `the file is ${over(limit)}`);

// Synchronous calls are several times faster than promises over thousands of small files.
function readUpTo(path: string, limit: Limit): Buffer {
  const descriptor = openSync(path, "r");
  try {
    // A pipe or device has no size, and may have no end.
    const status = fstatSync(descriptor);
    if (status.size > limit.most) throw tooLarge(path, limit);
    const bytes = Buffer.allocUnsafe(status.isFile() ? status.size : limit.most + 1);
    let [size, added] = [0, 1];
    for (; added > 0 && size < bytes.length; size += added) added = readSync(descriptor, bytes, { offset: size });
    if (size > limit.most) throw tooLarge(path, limit);
    return bytes.subarray(0, size);
  } finally {
    closeSync(descriptor);
  }
}

function gunzip(bytes: Buffer, path: string, limit: Limit): Buffer {
  const maxOutputLength = Math.min(limit.most, mostUnpacked(bytes.length));
  try {
    return gunzipSync(bytes, { maxOutputLength });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw maxOutputLength < limit.most ? new UnreadableError(path, BOMB) : tooLarge(path, limit);
  }
}

/** A whole file, gunzipped for `.gz`. */
export function readBytes(path: string, limit = LIMITS.text): Buffer {
  try {
    const bytes = readUpTo(path, limit);
    return isGzipped(path) ? gunzip(bytes, path, limit) : bytes;
  } catch (error) {
    throw asUnreadable(error, path);
  }
}

/** A decoder that throws on bad bytes, and keeps a byte order mark, as offsets may count it. */
const strictDecoder = (charset = "utf-8") => new TextDecoder(charset, { fatal: true, ignoreBOM: true });

const UTF8 = strictDecoder();

/** A stream of UTF-8 as text. With `replace`, bad bytes become U+FFFD and a byte order mark is dropped. */
export async function* decodeStream(chunks: AsyncIterable<Buffer>, badBytes: "throw" | "replace") {
  const decoder = badBytes === "throw" ? strictDecoder() : new TextDecoder();
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}

/** Undefined if the bytes are not text in that charset, or the charset is unknown. Nothing is guessed or mended. */
export function decodeText(bytes: Uint8Array, charset?: string): string | undefined {
  try {
    return (charset === undefined ? UTF8 : strictDecoder(charset)).decode(bytes);
  } catch {
    return undefined;
  }
}

function decodeFile(bytes: Buffer, name: string): string {
  const text = decodeText(bytes);
  if (text === undefined) throw new UnreadableError(name, NOT_UTF8);
  return text;
}

/** A whole UTF-8 file, gunzipped for `.gz`. */
export function readText(path: string, limit = LIMITS.text): string {
  return decodeFile(readBytes(path, limit), path);
}

/** The whole of a UTF-8 stream. */
export async function readPiped(chunks: AsyncIterable<Buffer>, name = "standard input", limit = LIMITS.text) {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit.most) throw tooLarge(name, limit);
    held.push(chunk);
  }
  return decodeFile(Buffer.concat(held), name);
}

/** The lines of a text, whichever system ended them, without a byte order mark. */
export function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, "").split(/\r\n?|\n/);
}
