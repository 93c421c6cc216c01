import { statSync } from "node:fs";
import { asUnreadable, UnreadableError } from "../../platform/errors.js";
import { isGzipped, openBytes } from "../../platform/files/open-bytes.js";
import { walkFiles } from "../../platform/files/walk-files.js";
import { isWorkbook } from "../../platform/tables/read-table.js";
import { isArchive, listZip } from "./list-zip.js";
import { GZIP_RATIO, type ReleaseFile, readHead, releaseFile } from "./release-file.js";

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
  const tables = new Map<string, ReleaseFile[]>();
  for (const file of files.filter(({ path }) => PART.test(path))) {
    const table = file.path.replace(PART, "").split(/[/\\]/).at(-1) ?? "";
    tables.set(table, [...(tables.get(table) ?? []), file]);
  }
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
