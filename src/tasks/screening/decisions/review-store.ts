import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { RefusedError } from "../../../platform/errors.js";
import type { CitedRecord, PackedPatient } from "../ranking/pack-patient.js";
import type { Findings } from "../ranking/standing.js";
import type { ReportedProtocol } from "../ranking/summary.js";
import type { RecordFailure } from "../verdict.js";
import type { Deceased } from "../vital-status.js";

export const STORE_FILE = "review.sqlite";

const FORMAT = 1;

// The records are apart, so that the whole cohort can be read without passing over them.
const SCHEMA = `
  CREATE TABLE run (json TEXT NOT NULL);
  CREATE TABLE patients (
    id INTEGER PRIMARY KEY, patient TEXT NOT NULL, verdicts TEXT NOT NULL, effects TEXT NOT NULL,
    incomplete INTEGER NOT NULL, last_contact TEXT
  );
  CREATE TABLE records (id INTEGER PRIMARY KEY, json TEXT NOT NULL, text BLOB NOT NULL);
  PRAGMA user_version = ${FORMAT};`;

/** Verdicts and effects are stored as a digit each: their place here. Never reorder these. */
const VERDICTS = ["met", "not met", "unknown", "failed", "not asked"] as const;
const EFFECTS = ["passes", "open", "flags", "rules out", "none"] as const;

const toDigits = <Name>(names: readonly Name[], all: readonly Name[]) =>
  names.map((name) => all.indexOf(name)).join("");

function fromDigits<Name>(digits: string, all: readonly Name[]): Name[] {
  const names = new Array<Name>(digits.length);
  for (let at = 0; at < digits.length; at++) names[at] = all[Number(digits[at])];
  return names;
}

export interface StoredRun {
  protocol: ReportedProtocol;
  /** The versions that the folder's decisions were made under, oldest first. */
  earlierProtocols?: readonly ReportedProtocol[];
  /** What the report says of the run, as label and value. */
  about: Record<string, string>;
  deceased: readonly Deceased[];
  failures: readonly RecordFailure[];
  reportWithoutText: boolean;
}

export interface StoredPatient extends Findings {
  /** Counts up in the order read. */
  id: number;
}

/** Fills the empty file at `path`. It is thrown away if anything fails, so it needs no journal on disk. */
export function createReviewStore(path: string) {
  const database = new Database(path);
  database.exec(`PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN; ${SCHEMA}`);
  const insertPatient = database.prepare("INSERT INTO patients VALUES (NULL, ?, ?, ?, ?, ?)");
  const insertRecord = database.prepare("INSERT INTO records VALUES (NULL, ?, ?)");
  return {
    add({ patient, verdicts, effects, lastContact, record, text }: PackedPatient, incomplete: boolean): void {
      insertPatient.run(patient, toDigits(verdicts, VERDICTS), toDigits(effects, EFFECTS), +incomplete, lastContact);
      // As bytes, half a surrogate pair at a passage's edge comes back as one character, and offsets hold.
      insertRecord.run(record, Buffer.from(text));
    },
    finish(run: StoredRun): void {
      database.prepare("INSERT INTO run VALUES (?)").run(JSON.stringify(run));
      database.exec("COMMIT");
    },
    close: () => void database.close(),
  };
}

function connect(path: string, readonly: boolean): { database: Database.Database; run: StoredRun } {
  const database = new Database(path, { readonly, fileMustExist: true });
  try {
    const format = Number(database.pragma("user_version", { simple: true }));
    if (format > FORMAT)
      throw new RefusedError(`${path} has format ${format}, from a later Chartsift. Upgrade to open it.`);
    return { database, run: JSON.parse(String(database.prepare("SELECT json FROM run").pluck().get())) };
  } catch (error) {
    database.close();
    if (!(error instanceof Database.SqliteError)) throw error;
    throw new RefusedError(`${path} cannot be read: ${error.message}. Screen again; decisions are kept.`);
  }
}

export function openReviewStore(path: string) {
  const { database, run } = connect(path, true);
  const selectRecord = database.prepare<[number], { json: string; text: Buffer }>("SELECT * FROM records WHERE id = ?");
  return {
    run,
    patients: (): StoredPatient[] =>
      database
        .prepare<[], [number, string, string, string, number, string | null]>("SELECT * FROM patients")
        .raw()
        .all()
        .map(([id, patient, verdicts, effects, incomplete, lastContact]) => ({
          id,
          patient,
          verdicts: fromDigits(verdicts, VERDICTS),
          effects: fromDigits(effects, EFFECTS),
          incomplete: incomplete === 1,
          lastContact: lastContact ?? undefined,
        })),
    record(id: number): CitedRecord {
      const [{ json, text }] = selectRecord.all(id);
      return { ...JSON.parse(json), text: text.toString() };
    },
    close: () => void database.close(),
  };
}

export type ReviewStore = ReturnType<typeof openReviewStore>;

/** A store that is forbidden or from a later version is whole, and what it knows would be lost with it. */
function isDamage(error: unknown): boolean {
  if (error instanceof Database.SqliteError) return /^SQLITE_(?:CORRUPT|NOTADB|ERROR)/.test(error.code);
  return error instanceof SyntaxError || (error instanceof RefusedError && error.message.includes("cannot be read"));
}

/** Reads the store that a new run will replace. A damaged one gives nothing, since screening again is its cure. */
export function readEarlierRun<Found>(folder: string, read: (store: ReviewStore) => Found): Found | undefined {
  if (!existsSync(join(folder, STORE_FILE))) return undefined;
  let store: ReviewStore | undefined;
  try {
    store = openReviewStore(join(folder, STORE_FILE));
    return read(store);
  } catch (error) {
    if (!isDamage(error)) throw error;
  } finally {
    store?.close();
  }
}

export function setEarlierProtocols(path: string, earlierProtocols: readonly ReportedProtocol[]): void {
  const { database, run } = connect(path, false);
  try {
    database.pragma("journal_mode = MEMORY");
    database.prepare("UPDATE run SET json = ?").run(JSON.stringify({ ...run, earlierProtocols }));
  } finally {
    database.close();
  }
}

export function eraseFromStore(path: string, patients: ReadonlySet<string>): void {
  const { database, run } = connect(path, false);
  const isKept = ({ patient }: { patient?: string }) => patient === undefined || !patients.has(patient);
  const kept = { ...run, deceased: run.deceased.filter(isKept), failures: run.failures.filter(isKept) };
  const listed = JSON.stringify([...patients]);
  const erased = "FROM patients WHERE patient IN (SELECT value FROM json_each(?))";
  try {
    database.exec("PRAGMA secure_delete = ON; BEGIN");
    database.prepare(`DELETE FROM records WHERE id IN (SELECT id ${erased})`).run(listed);
    database.prepare(`DELETE ${erased}`).run(listed);
    database.prepare("UPDATE run SET json = ?").run(JSON.stringify(kept));
    // Pages that were split while the store grew may hold old copies of a row.
    database.exec("COMMIT; VACUUM");
  } finally {
    database.close();
  }
}
