import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { RefusedError } from "../platform/errors.js";
import { replaceFile } from "../platform/files/replace-file.js";
import { jsonFile } from "../platform/json.js";
import { INDEX_FORMAT, type IndexManifest, type LoadedSource, MANIFEST_FILE, readLoadedSources } from "./manifest.js";
import { openLexicon } from "./open-lexicon.js";
import { openCache, openStore } from "./open-ontology.js";

const OWN_FILE = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.(sqlite|zip|partial)$/;

/** Gives the sources that the index is to have. New files go at the paths that `newPath` gives. */
export type Change = (sources: LoadedSource[], newPath: (type: "sqlite" | "zip") => string) => Promise<LoadedSource[]>;

/**
 * Changes an index in one step. Files are only ever added, and nothing refers to them until the manifest is
 * replaced at the very end, so a change that fails or is killed leaves the previous index whole.
 */
export async function changeIndex(
  folder: string,
  change: Change,
  onCompiling?: (fraction: number) => void,
): Promise<IndexManifest> {
  // Refuses a folder that holds something else before anything is put in it.
  readLoadedSources(folder);
  mkdirSync(join(folder, "sources"), { recursive: true });
  const lock = takeLock(folder);
  try {
    removeLeftovers(folder);
    const newPath = (type: string) => join(folder, "sources", `${randomUUID()}.${type}`);
    const sources = await change(readLoadedSources(folder) ?? [], newPath);
    const cache = openCache(join(folder, "cache"), { writable: true });
    onCompiling?.(0);
    const opened = await openStore(folder, sources, cache);
    await openLexicon(opened, cache, onCompiling).finally(() => opened.store.close());
    const json = jsonFile({ format: INDEX_FORMAT, sources });
    replaceFile(join(folder, MANIFEST_FILE), (path) => writeFileSync(path, json), { fsync: true });
    cache.prune();
    return opened.manifest;
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (!/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR)/.test(code)) throw error;
    throw new RefusedError(
      `${folder} could not be written, and the disk may be full (${message}). The index is unchanged.`,
    );
  } finally {
    removeLeftovers(folder);
    lock.close();
  }
}

// The system drops SQLite's lock when its process dies, so a killed load leaves no stale one.
function takeLock(folder: string): Sqlite.Database {
  const lock = new Sqlite(join(folder, "sources", "lock"), { timeout: 0 });
  try {
    lock.pragma("journal_mode = MEMORY");
    return lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code !== "SQLITE_BUSY") throw error;
    throw new RefusedError(`Another load is changing the index in ${folder}. Try again when it has finished.`);
  }
}

function removeLeftovers(folder: string): void {
  const kept = readLoadedSources(folder)?.map(({ file }) => file) ?? [];
  for (const place of [folder, join(folder, "sources"), join(folder, "cache")].filter(existsSync)) {
    for (const file of readdirSync(place)) {
      if (OWN_FILE.test(file) && !kept.includes(file)) rmSync(join(place, file), { force: true });
    }
  }
}
