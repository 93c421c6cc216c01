import type { Entry, ZipFile } from "yauzl";
import { UnreadableError } from "../errors.js";
import { BOMB, LIMITS, mostUnpacked, over } from "../limits.js";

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
