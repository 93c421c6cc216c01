import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { trackPosition } from "./read-position.js";
import { unpack } from "./unpack.js";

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
