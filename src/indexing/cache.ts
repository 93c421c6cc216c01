import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../platform/files/replace-file.js";
import { packagePath } from "../platform/package.js";

/** Where `npm run build` leaves the starter vocabulary, compiled. */
export const PREBUILT_STARTER = packagePath("dist", "starter");

const CACHED_FILE = /^[\da-f]{16}(\.sqlite|-\d+\.lexicon)$/;

/** Files that can be rebuilt from an index's sources. A file's name says what it was built from. */
export interface Cache {
  find(name: string): string | undefined;
  keep(name: string, write: (path: string) => void): void;
  /** Once something new has been kept, removes the files that were not asked for. */
  prune(): void;
}

/** A folder that cannot be written still serves: what is missing is then built in memory each time. */
export function openCache(folder: string, { writable }: { writable: boolean }): Cache {
  const wanted = new Set<string>();
  let hasChanged = false;
  return {
    find(name) {
      wanted.add(name);
      return existsSync(join(folder, name)) ? join(folder, name) : undefined;
    },
    keep(name, write) {
      if (!writable) return;
      try {
        mkdirSync(folder, { recursive: true });
        replaceFile(join(folder, name), write, { fsync: true });
        hasChanged = true;
      } catch (error) {
        if (!["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      }
    },
    prune() {
      for (const file of hasChanged ? readdirSync(folder) : []) {
        if (CACHED_FILE.test(file) && !wanted.has(file)) rmSync(join(folder, file), { force: true });
      }
    },
  };
}
