import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parseTar } from "nanotar";
import { writeFiles } from "../write-files.js";

/** Unpacks an archive of this folder for one test, with `more` files beside its own. */
export function unpackRelease(archive: string, more = {}) {
  const files = parseTar(gunzipSync(readFileSync(`tests/released/${archive}`))).filter(({ type }) => type === "file");
  return writeFiles({ ...Object.fromEntries(files.map(({ name, data }) => [name, data ?? ""])), ...more });
}
