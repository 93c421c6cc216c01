import { pipeline, type Readable, Transform } from "node:stream";
import type { Gunzip, InflateRaw } from "node:zlib";
import { UnreadableError } from "../errors.js";
import { BOMB, LIMITS, mostUnpacked } from "../limits.js";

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
