import { createReadStream, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { createGunzip, createInflateRaw } from "node:zlib";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { groupBy } from "../../platform/collections.js";
import { asUnreadable, UnreadableError } from "../../platform/errors.js";
import { CHUNK_BYTES, isGzipped, openBytes, readStart, unpack, zipEntries } from "../../platform/files/open-bytes.js";
import { readPiped } from "../../platform/files/read-text.js";
import { walkFiles } from "../../platform/files/walk-files.js";
import { BOMB, LIMITS, mostUnpacked } from "../../platform/limits.js";
import { isWorkbook } from "../../platform/tables/read-table.js";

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
const GZIP_RATIO = 8;

/** A file whose errors name it. */
function releaseFile(path: string, size: number, read: () => AsyncIterable<Buffer>): ReleaseFile {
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

const PART = /(?<=\.RRF)\.(?!gz$)([a-z]{2})(\.gz)?$/i;

/** Every file under the paths, with zips opened and the parts of a split file joined. */
export async function listFiles(paths: readonly string[], scratchPath: () => string): Promise<ReleaseFile[]> {
  const files: ReleaseFile[] = [];
  for (const { path, subfolders } of walkFiles(paths)) {
    const file = releaseFile(path, sizeOf(path) * (isGzipped(path) ? GZIP_RATIO : 1), () => openBytes(path));
    const isZip =
      isArchive(path) || (!subfolders && (await readHead(file)).startsWith("PK\x03\x04") && !isWorkbook(path));
    for (const found of isZip ? await listZip(path, scratchPath) : [file]) files.push(found);
  }
  return joinParts(files);
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch (error) {
    throw asUnreadable(error, path);
  }
}

/** Parts are cut in mid-row, and those of one table may lie in different zips. */
function joinParts(files: readonly ReleaseFile[]): ReleaseFile[] {
  const split = files.filter(({ path }) => PART.test(path));
  const tables = groupBy(split, ({ path }) => basename(path.replace(PART, "")));
  const joined = [...tables.values()].map((parts) => {
    const suffixOf = ({ path }: ReleaseFile) => PART.exec(path)?.[1].toLowerCase() ?? "";
    parts.sort((a, b) => suffixOf(a).localeCompare(suffixOf(b), "en"));
    const path = parts[0].path.replace(PART, "");
    for (const [at, part] of parts.entries()) {
      const expected = String.fromCharCode(97 + Math.floor(at / 26), 97 + (at % 26));
      if (suffixOf(part) < expected) throw new UnreadableError(path, `its part .${suffixOf(part)} was found twice`);
      if (suffixOf(part) > expected) throw new UnreadableError(path, `its part .${expected} is missing`);
    }
    const size = parts.reduce((sum, part) => sum + part.size, 0);
    return releaseFile(path, size, async function* () {
      for (const part of parts) yield* part.read();
    });
  });
  return [...files.filter(({ path }) => !PART.test(path)), ...joined];
}

/** The full UMLS release keeps its tables in `-meta.nlm` zips, beside large ones that hold none. */
const isArchive = (path: string) => /(\.zip|-meta\.nlm)$/i.test(path) && !/mmsys\.zip$/i.test(path);

/** The files in a zip. One level of zips inside it is opened too, each copied to a `scratchPath()` first. */
async function listZip(path: string, scratchPath: () => string): Promise<ReleaseFile[]> {
  const packedBytes = statSync(path).size;
  let unpackedBytes = 0;
  async function list(source: string, shown: string): Promise<ReleaseFile[]> {
    const files: ReleaseFile[] = [];
    for (const { entry, start } of await readDirectory(source, shown)) {
      const name = `${shown}/${entry.fileName}`;
      const size = entry.uncompressedSize * (isGzipped(name) ? GZIP_RATIO : 1);
      // Each of two levels may keep within the limit while together they pass it.
      unpackedBytes += size;
      if (unpackedBytes > mostUnpacked(packedBytes)) throw new UnreadableError(path, BOMB);
      const file = releaseFile(name, size, () => readEntry(source, entry, start, name));
      if (source !== path || !isArchive(name)) files.push(file);
      else {
        const copy = scratchPath();
        await writeFile(copy, file.read());
        files.push(...(await list(copy, name)));
      }
    }
    return files;
  }
  return list(path, path);
}

async function readDirectory(path: string, shown: string): Promise<{ entry: Entry; start: number }[]> {
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(path, { autoClose: false });
    const entries = [];
    for (const entry of await zipEntries(zip, shown)) {
      if (entry.compressedSize === 0 || entry.fileName.startsWith("__MACOSX/")) continue;
      if (!entry.canDecodeFileData()) throw new Error("it is encrypted, or packed by an unusual method");
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      entries.push({ entry, start: fileDataStart });
    }
    return entries;
  } catch (error) {
    if (error instanceof UnreadableError) throw error;
    throw new UnreadableError(shown, `the zip cannot be opened, and may be cut short (${(error as Error).message})`);
  } finally {
    zip?.close();
  }
}

// yauzl's own streams inflate 16 kB at a time, and would need the zip kept open for the whole load.
function readEntry(path: string, entry: Entry, start: number, name: string): AsyncIterable<Buffer> {
  const options = { chunkSize: CHUNK_BYTES };
  const end = start + entry.compressedSize - 1;
  let bytes: Readable = createReadStream(path, { start, end, highWaterMark: CHUNK_BYTES });
  if (entry.compressionMethod !== 0) bytes = unpack(bytes, createInflateRaw(options), name, entry.uncompressedSize);
  return isGzipped(entry.fileName) ? unpack(bytes, createGunzip(options), name) : bytes;
}
