import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { RefusedError } from "../../platform/errors.js";
import { hashFile } from "../manifest.js";
import { openPurged, PURGED_TABLE } from "../purged-patients.js";

export const LEDGER_FILE = ".chartsift.sqlite";

const FORMAT = 1;

// While a file is being replaced it has two rows, so that a kill leaves one that fits it.
const SCHEMA = `
  CREATE TABLE job (name TEXT NOT NULL);
  CREATE TABLE files (name TEXT NOT NULL, patient TEXT, size INTEGER, modified REAL, hash TEXT);
  CREATE INDEX files_by_name ON files (name);
  ${PURGED_TABLE}
  PRAGMA user_version = ${FORMAT};`;

export interface OwnFile {
  name: string;
  /** Set where the whole file is one patient's. */
  patient?: string;
}

interface Version {
  size: number | null;
  modified: number | null;
  hash: string | null;
}

/** A database is not hashed: it is large, and nobody edits one by hand. */
const isStore = (name: string) => name.endsWith(".sqlite");

/** The system drops SQLite's lock when its process dies, so a killed run leaves no stale one. */
function lock(path: string): Database.Database | undefined {
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const database = new Database(path, { timeout: 0 });
  try {
    database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA secure_delete = ON; BEGIN EXCLUSIVE");
    const format = database.pragma("user_version", { simple: true });
    if (format === 0) database.exec(SCHEMA);
    else if (format !== FORMAT)
      throw new RefusedError(`${path} has format ${format}, from a later Chartsift. Upgrade.`);
    return database.exec("COMMIT");
  } catch (error) {
    database.close();
    // The last holder may have removed a ledger that it had no use for.
    if (/^SQLITE_(BUSY|READONLY_DBMOVED)/.test(String((error as NodeJS.ErrnoException).code))) return undefined;
    throw error;
  }
}

export type Ledger = NonNullable<ReturnType<typeof openLedger>>;

/** A folder's record of the job that writes there, its files and its purged patients. Undefined if another has it open. */
export function openLedger(folder: string) {
  const path = join(folder, LEDGER_FILE);
  const database = lock(path);
  if (!database) return undefined;
  const versionsOf = database.prepare<[string], Version>("SELECT size, modified, hash FROM files WHERE name = ?");
  const insert = database.prepare("INSERT INTO files VALUES (?, ?, ?, ?, ?)");
  const purged = openPurged(database);
  const job = () => database.prepare<[], string>("SELECT name FROM job").pluck().get();

  const listed = () =>
    database.prepare<[], { name: string; patient: string | null }>("SELECT DISTINCT name, patient FROM files").all();
  const isThere = ({ name }: { name: string }) => existsSync(join(folder, name));

  return {
    ...purged,
    job,
    setJob: (name: string) => void database.prepare("INSERT OR REPLACE INTO job (rowid, name) VALUES (1, ?)").run(name),
    files: (): OwnFile[] =>
      listed()
        .filter(isThere)
        .map(({ name, patient }) => ({ name, patient: patient ?? undefined })),

    stateOf(name: string): "absent" | "unchanged" | "changed" | "foreign" {
      const file = statSync(join(folder, name), { throwIfNoEntry: false });
      if (!file) return "absent";
      const versions = versionsOf.all(name);
      if (versions.length === 0 || !file.isFile()) return "foreign";
      const alike = versions.filter(({ size }) => size === file.size);
      if (isStore(name) || alike.some(({ modified }) => modified === file.mtimeMs)) return "unchanged";
      // A copy of the folder has other times.
      const hash = alike.length > 0 && hashFile(join(folder, name));
      return alike.some((version) => version.hash === hash) ? "unchanged" : "changed";
    },

    /** Records files by their content at `from`. One without it is ours, but counts as changed. */
    record: database.transaction((files: Iterable<OwnFile & { from?: string }>) => {
      for (const { name, patient, from } of files) {
        const file = from === undefined ? undefined : statSync(from);
        insert.run(name, patient, file?.size, file?.mtimeMs, from && !isStore(name) ? hashFile(from) : null);
      }
    }) as (files: Iterable<OwnFile & { from?: string }>) => void,

    forgetOldVersions: () =>
      void database.exec("DELETE FROM files WHERE rowid NOT IN (SELECT max(rowid) FROM files GROUP BY name)"),

    /** Drops the names of deleted files, since a name may be a patient's id. */
    forgetMissing(): void {
      const missing = listed().flatMap((file) => (isThere(file) ? [] : file.name));
      database.prepare("DELETE FROM files WHERE name IN (SELECT value FROM json_each(?))").run(JSON.stringify(missing));
      if (missing.length > 0) database.exec("VACUUM");
    },

    /** Deletes the ledger if it records no job and no purge. */
    close(): void {
      const isUnused = job() === undefined && !purged.hasPurged();
      database.close();
      if (isUnused) rmSync(path, { force: true });
    },
  };
}
