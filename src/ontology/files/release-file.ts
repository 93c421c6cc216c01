import { asUnreadable, UnreadableError } from "../../platform/errors.js";
import { readStart } from "../../platform/files/open-bytes.js";
import { readPiped } from "../../platform/files/read-text.js";
import { LIMITS } from "../../platform/limits.js";

/** One file of a release, wherever it lies: loose, gzipped, in a zip, or cut into parts. */
export interface ReleaseFile {
  /** For messages. A file in a zip is shown below the zip's path. */
  path: string;
  /** Roughly, once unpacked. */
  size: number;
  /** Its unpacked bytes. */
  read(): AsyncIterable<Buffer>;
}

const HEAD_BYTES = 8192;

/** Text grows about this much when gunzipped. It only steers the estimate of time left. */
export const GZIP_RATIO = 8;

/** A file whose errors name it. */
export function releaseFile(path: string, size: number, read: () => AsyncIterable<Buffer>): ReleaseFile {
  return {
    path,
    size,
    async *read() {
      try {
        yield* read();
      } catch (error) {
        throw asUnreadable(error, path);
      }
    },
  };
}

/** Enough of a file to tell its format. It may well not be text. */
export async function readHead(file: ReleaseFile): Promise<string> {
  return (await readStart(file.read(), HEAD_BYTES)).toString("utf8", 0, HEAD_BYTES).replace(/^\ufeff/, "");
}

/** For the formats that cannot be streamed. */
export const readWhole = (file: ReleaseFile): Promise<string> => readPiped(file.read(), file.path, LIMITS.wholeRelease);

export const CUT_SHORT = "The file is cut short or damaged: download it again";

export function cutShort(file: ReleaseFile, evidence: string, line?: number): UnreadableError {
  return new UnreadableError(file.path, `${evidence}. ${CUT_SHORT}`, line);
}
