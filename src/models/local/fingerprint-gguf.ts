import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { RefusedError } from "../../platform/errors.js";

const SAMPLES = 64;
const SAMPLE_BYTES = 64 * 1024;

/** Tells model files apart by content. It hashes samples from end to end, as the whole file would take seconds. */
export function fingerprintGguf(path: string): string {
  if (!existsSync(path))
    throw new RefusedError(`There is no model file at ${path}. For a model on a server, add --base-url.`);
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const hash = createHash("sha256").update(String(size));
    const sample = Buffer.alloc(SAMPLE_BYTES);
    for (let at = 0; at < SAMPLES; at++) {
      const length = readSync(descriptor, sample, 0, SAMPLE_BYTES, Math.floor((size * at) / SAMPLES));
      if (at === 0 && sample.toString("latin1", 0, 4) !== "GGUF") throw new RefusedError(`${path} is not a GGUF file.`);
      hash.update(sample.subarray(0, length));
    }
    return hash.digest("hex").slice(0, 16);
  } finally {
    closeSync(descriptor);
  }
}
