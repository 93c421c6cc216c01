import { closeSync, existsSync, openSync } from "node:fs";
import Database from "better-sqlite3";
import type { Index } from "../../indexing/open-index.js";
import { hashOfId } from "../../input/cell-value.js";
import type { Note } from "../../input/note.js";
import type { OptOut } from "../../input/read-opt-out.js";
import { explainError, RefusedError } from "../../platform/errors.js";
import { deleteRows, type Erased } from "../../platform/files/erase-rows.js";
import { makePrivateFolder } from "../../platform/files/private-file.js";
import { PURGED_TABLE } from "../purged-patients.js";
import { corpusPath } from "./corpus-path.js";

const FORMAT = 3;
const WAIT_MILLISECONDS = 2000;

// Tags can always be made again from the rest, so only the rest is bound by the format.
const FORMAT_1 = `
  CREATE TABLE patients (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, demographics TEXT, facts TEXT);
  CREATE TABLE notes (
    key INTEGER PRIMARY KEY, patient INTEGER NOT NULL REFERENCES patients ON DELETE CASCADE,
    id TEXT NOT NULL, date TEXT, text TEXT NOT NULL
  );
  CREATE INDEX notes_of ON notes (patient, date);
  CREATE TABLE tags (note INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE, stamp TEXT NOT NULL, packed BLOB NOT NULL);
  CREATE TABLE failures (path TEXT NOT NULL, file TEXT NOT NULL, line INTEGER, patient TEXT, reason TEXT NOT NULL);`;

/** The step at position N turns format N into format N + 1. */
const STEPS = [
  FORMAT_1,
  "ALTER TABLE notes ADD COLUMN dayFirst INTEGER;",
  `ALTER TABLE notes ADD COLUMN superseded INTEGER;
  CREATE TABLE other_ids (hash TEXT, patient_hash TEXT, PRIMARY KEY (hash, patient_hash)) WITHOUT ROWID;
  CREATE TABLE withdrawn (hash TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE made_with (json TEXT NOT NULL);
  ${PURGED_TABLE}`,
];

export type Corpus = Database.Database;

const formatOf = (corpus: Corpus) => Number(corpus.pragma("user_version", { simple: true }));

/** A corpus is brought up to date only when it is changed, so a reader may find an older one. */
export const isCurrentFormat = (corpus: Corpus): boolean => formatOf(corpus) === FORMAT;

/** Says what a database's error means for the user. */
export function explainCorpusError(error: unknown, folder: string): unknown {
  if (!(error instanceof Database.SqliteError)) return error;
  const { message } = explainError(error) as Error;
  return new RefusedError(
    error.code === "SQLITE_BUSY"
      ? `Another command is using the corpus in ${folder}. Wait for it to end.`
      : `${corpusPath(folder)} cannot be used: ${message}`,
  );
}

/** A reader sees one state of the corpus throughout. A writer has it alone. */
export function openCorpus(folder: string, use: "read" | "change" | "create"): Corpus {
  const path = corpusPath(folder);
  if (use === "create") {
    makePrivateFolder(folder);
    // SQLite gives its journal the database's mode.
    closeSync(openSync(path, "a", 0o600));
  }
  if (!existsSync(path)) throw new RefusedError(`${folder} holds no corpus. Make one with "chartsift corpus add".`);
  const corpus = new Database(path, { timeout: WAIT_MILLISECONDS });
  try {
    if (use === "read") corpus.exec("BEGIN");
    else corpus.exec("PRAGMA page_size = 32768; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    const format = formatOf(corpus);
    if (format > FORMAT || (format === 0 && use !== "create")) {
      throw new RefusedError(`${path} has format ${format}, and this Chartsift reads formats up to ${FORMAT}.`);
    }
    if (use !== "read" && format < FORMAT)
      corpus.exec(`${STEPS.slice(format).join("")} PRAGMA user_version = ${FORMAT}`);
    return use === "read" ? corpus : corpus.exec("COMMIT");
  } catch (error) {
    corpus.close();
    throw explainCorpusError(error, folder);
  }
}

export function countCorpus(corpus: Corpus): { patients: number; notes: number } {
  const count = (table: string) => corpus.prepare(`SELECT count(*) FROM ${table}`).pluck().get() as number;
  return { patients: count("patients"), notes: count("notes") };
}

export async function withCorpus<Result>(
  folder: string,
  use: "change" | "create",
  job: (corpus: Corpus) => Result | Promise<Result>,
): Promise<Result> {
  const corpus = openCorpus(folder, use);
  try {
    return await job(corpus);
  } catch (error) {
    throw explainCorpusError(error, folder);
  } finally {
    corpus.close();
  }
}

/** A row of the table of notes. Older formats lack the optional columns. */
export interface NoteRow {
  key: number;
  id: string;
  date: string | null;
  text: string;
  dayFirst?: number | null;
  superseded?: number | null;
}

export function noteOfRow({ id, date, text, dayFirst, superseded }: NoteRow, patient: string): Note {
  return {
    id,
    patient,
    date: date ?? undefined,
    text,
    dayFirst: typeof dayFirst === "number" ? dayFirst === 1 : undefined,
    ...(superseded === 1 && { superseded: true }),
  };
}

/** The index with which a corpus was last tagged. It has no sources where the starter vocabulary served alone. */
interface MadeWith {
  folder?: string;
  sources: string[];
}

export function readMadeWith(folder: string): MadeWith | undefined {
  const corpus = openCorpus(folder, "read");
  try {
    const json = isCurrentFormat(corpus) && corpus.prepare<[], string>("SELECT json FROM made_with").pluck().get();
    return json ? JSON.parse(json) : undefined;
  } finally {
    corpus.close();
  }
}

export function writeMadeWith(corpus: Corpus, { folder, manifest }: Index): void {
  const sources = manifest.sources.map(({ name }) => name);
  const madeWith: MadeWith = { folder: sources.length > 0 ? folder : undefined, sources };
  corpus.prepare("INSERT OR REPLACE INTO made_with (rowid, json) VALUES (1, ?)").run(JSON.stringify(madeWith));
}

/** Keeps hashes of the record numbers of those who are held. They outlast the patient, so that a list goes on working. */
export function storeOtherIds(corpus: Corpus, otherIds: ReadonlyMap<string, ReadonlySet<string>>): void {
  const insert = corpus.prepare("INSERT OR IGNORE INTO other_ids SELECT ?, ? FROM patients WHERE id = ?");
  for (const [patient, ids] of otherIds) for (const id of ids) insert.run(hashOfId(id), hashOfId(patient), patient);
}

/** Adds to the list the patients whose record numbers it has. */
export function addListedByOtherIds(corpus: Corpus, list: OptOut): void {
  if (!isCurrentFormat(corpus)) return;
  const holders = corpus.prepare<[string], string>("SELECT patient_hash FROM other_ids WHERE hash = ?").pluck();
  for (const key of list.keys()) for (const hash of holders.all(hashOfId(key))) list.link(hash, key);
}

/** Erases patients, and says whose there were. `always` is as for `eraseRows`. */
export function erasePatients(corpus: Corpus, patients: Erased, always = false): string[] {
  const found = corpus.transaction(() => deleteRows(corpus, { patients: "id", failures: "patient" }, patients))();
  if (always || found.length > 0) corpus.exec("VACUUM");
  return found;
}
