import { statSync } from "node:fs";
import { parseTar } from "nanotar";
import { listNoteFiles } from "../input/list-note-files.js";
import { asUnreadable, UnreadableError } from "../platform/errors.js";
import { readBytes, readText } from "../platform/files/read-text.js";
import { LIMITS } from "../platform/limits.js";

export interface FolderFile {
  /** With `/` between its parts. Of a file in an archive, the archive's path and then its own. */
  path: string;
  read(): string;
}

export const isArchive = (path: string): boolean => /\.(?:tar\.gz|tgz)$/i.test(path);

function unpack(path: string) {
  try {
    return parseTar(readBytes(path, LIMITS.wholeRelease));
  } catch (error) {
    if (!(error instanceof RangeError)) throw asUnreadable(error, path);
    throw new UnreadableError(path, "the archive is damaged");
  }
}

/** The files under a folder or in a `.tar.gz`, without hidden ones. Any other file stands for itself. */
export function openFolder(path: string): FolderFile[] {
  if (!isArchive(path) || statSync(path).isDirectory()) {
    return listNoteFiles([path]).map((file) => ({
      path: file.path.replaceAll("\\", "/"),
      read: () => readText(file.path),
    }));
  }
  return unpack(path)
    .filter(({ type, name }) => type === "file" && !/(?:^|\/)\.[^/]/.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((file) => ({ path: `${path}/${file.name}`, read: () => file.text }));
}
