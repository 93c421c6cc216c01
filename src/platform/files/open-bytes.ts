import { createReadStream } from "node:fs";
import { pipeline, type Readable, Transform } from "node:stream";
import { createGunzip, type Gunzip, type InflateRaw } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { UnreadableError } from "../errors.js";
import { BOMB, LIMITS, mostUnpacked, over } from "../limits.js";

const readers = new Set<{ path: string; position(): number }>();

/** Registers a reader's position in a file, for progress. Returns a function that removes it. */
export function trackPosition(path: string, position: () => number): () => void {
  const reader = { path, position };
  readers.add(reader);
  return () => readers.delete(reader);
}

/** How far a file has been read, by the slowest of its readers, since one may look ahead. Infinite if none is open. */
export function readPosition(path: string): number {
  let least = Number.POSITIVE_INFINITY;
  for (const reader of readers) if (reader.path === path) least = Math.min(least, reader.position());
  return least;
}

export const CHUNK_BYTES = 256 * 1024;

export function isGzipped(path: string): boolean {
  return /\.t?gz$/i.test(path);
}

/** A file's bytes, gunzipped where its name ends in `.gz`. */
export function openBytes(path: string): Readable {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const untrack = trackPosition(path, () => file.bytesRead);
  file.once("close", untrack);
  return isGzipped(path) ? unpack(file, createGunzip({ chunkSize: CHUNK_BYTES }), path) : file;
}

/** The first chunks of a stream, until they hold `size` bytes. */
export async function readStart(chunks: AsyncIterable<Buffer>, size: number): Promise<Buffer> {
  let start = Buffer.alloc(0);
  for await (const chunk of chunks) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= size) break;
  }
  return start;
}

/** Sends bytes through `inflater`, and refuses the file as soon as they grow too much, or past `mostBytes`. */
export function unpack(packed: Readable, inflater: Gunzip | InflateRaw, file: string, mostBytes = Infinity): Readable {
  let size = 0;
  // Output that has grown past the ratio is held back until the file proves small, so that a zip bomb is never parsed.
  const held: Buffer[] = [];
  const release = () => {
    for (const chunk of held.splice(0)) guard.push(chunk);
  };
  const guard = new Transform({
    transform(chunk: Buffer, _, done) {
      size += chunk.length;
      if (size > mostUnpacked(inflater.bytesWritten)) return done(new UnreadableError(file, BOMB));
      if (size > mostBytes) return done(new UnreadableError(file, "unpacked, it is larger than its archive declares"));
      held.push(chunk);
      if (size <= inflater.bytesWritten * LIMITS.unpacking.most) release();
      done();
    },
    flush(done) {
      release();
      done();
    },
  });
  // Errors reach the reader through the stream that is returned.
  return pipeline(packed, inflater, guard, () => {});
}

/** A zip's directory. It is refused if its entries are too many, or declare too much. */
export async function zipEntries(zip: ZipFile, file: string): Promise<Entry[]> {
  if (zip.entryCount > LIMITS.zipEntries.most) throw new UnreadableError(file, `it is ${over(LIMITS.zipEntries)}`);
  const entries: Entry[] = [];
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    size += entry.uncompressedSize;
    if (size > mostUnpacked(zip.fileSize)) throw new UnreadableError(file, BOMB);
    entries.push(entry);
  }
  return entries;
}
