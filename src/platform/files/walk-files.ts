import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { addNew } from "../collections.js";
import { asUnreadable } from "../errors.js";

export interface FoundFile {
  path: string;
  /** The folders that were entered below the one given. Undefined for a file that was itself named. */
  subfolders?: string[];
}

// Hidden files, Office's lock files and what macOS adds to a zip.
const IGNORED = /^(?:\.|~\$|__MACOSX$)/;

/** Every file at or under the paths, in order. No folder is entered twice, so links cannot make a loop. */
export function walkFiles(
  paths: readonly string[],
  byName = (a: string, b: string): number => (a < b ? -1 : 1),
): FoundFile[] {
  const files: FoundFile[] = [];
  const seen = new Set<string>();

  function walk(folder: string, subfolders: string[]): void {
    const real = realpathSync(folder);
    if (!addNew(seen, real)) return;
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => byName(a.name, b.name));
    for (const entry of entries) {
      if (IGNORED.test(entry.name)) continue;
      const path = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
      if (target?.isDirectory()) walk(path, [...subfolders, entry.name]);
      // Nobody writes to a pipe that merely lies in a folder. A broken link is kept, for its reader to report.
      else if (target?.isFile() !== false && addNew(seen, `${real}/${entry.name}`)) files.push({ path, subfolders });
    }
  }

  for (const path of paths) {
    try {
      if (statSync(path).isDirectory()) walk(path, []);
      else if (addNew(seen, resolve(path))) files.push({ path });
    } catch (error) {
      throw asUnreadable(error, (error as NodeJS.ErrnoException).path ?? path);
    }
  }
  return files;
}
