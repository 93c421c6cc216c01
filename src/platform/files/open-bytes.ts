import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { unpack } from "./unpack.js";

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

const CHUNK_BYTES = 256 * 1024;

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
