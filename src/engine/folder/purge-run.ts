import { createReadStream, existsSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withoutZeros } from "../../input/cell-value.js";
import { RefusedError } from "../../platform/errors.js";
import { type Erased, eraseRows } from "../../platform/files/erase-rows.js";
import { openPrivateFile, type PrivateFile, writePrivateFile } from "../../platform/files/private-file.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { jsonFile, parseObject } from "../../platform/json.js";
import { parseRecords } from "../../platform/tables/read-delimited.js";
import { html } from "../pages/html.js";
import { RUN_PREFIX } from "../queue/protocol.js";
import { TASK_MARKER } from "./adopt-results.js";
import { LEDGER_FILE } from "./open-ledger.js";
import type { ResultFolder } from "./result-folder.js";

async function rewrite(path: string, copy: (file: PrivateFile) => Promise<number>): Promise<void> {
  const file = openPrivateFile(path);
  try {
    if ((await copy(file)) > 0) file.commit();
  } finally {
    file.discard();
  }
}

function dropJsonLines(path: string, isDropped: (row: Record<string, unknown>) => boolean): Promise<void> {
  return rewrite(path, async (file) => {
    let dropped = 0;
    for await (const { value } of readJsonLines(path)) {
      if (isDropped(value)) dropped++;
      else file.write(`${JSON.stringify(value)}\n`);
    }
    return dropped;
  });
}

/** `isDropped` takes the cell of the `patient` column. */
function dropCsvRows(path: string, isDropped: (cell: string) => boolean): Promise<void> {
  return rewrite(path, async (file) => {
    let [column, dropped] = [-1, 0];
    for await (const records of parseRecords(Buffer.alloc(0), createReadStream(path), ",")) {
      const kept = records.filter(({ cells }) => {
        if (column >= 0) return !isDropped(cells[column] ?? "");
        column = cells.indexOf("patient");
        return true;
      });
      dropped += records.length - kept.length;
      file.write(Buffer.concat(kept.map(({ bytes }) => bytes)));
    }
    if (column < 0) throw new RefusedError(`${path} was not purged: it is no longer as it was written. Delete it.`);
    return dropped;
  });
}

/** A task's files. Patients are erased from JSON lines, the manifest and the model's replies without its saying so. */
export interface ResultFiles {
  /** Any of these shows that a folder holds a run. */
  signs: readonly string[];
  /** CSV files with a `patient` column. */
  tables: readonly string[];
  others: readonly string[];
  /** Erases patients from files of other kinds. Resolves to whether it has seen to report.html too. */
  erase?(folder: ResultFolder, erasure: Erasure): Promise<boolean>;
}

interface Erasure {
  /** The files that earlier runs wrote. */
  names: readonly string[];
  /** Whether a patient is to go. One who is then counts as found. */
  isErased(patient: string): boolean;
  /** The patients named, and those found so far. */
  ids(): Set<string>;
}

export interface Purged {
  /** The patients of whom something was there. */
  found: string[];
  /** Files that went whole, and that a new run makes again. */
  deleted: string[];
}

interface PatientEntry {
  patient?: string;
  note?: string;
  subject?: { reference?: string; identifier?: { value: string } };
}

const RUN_STORE = "run.sqlite";
const MISSES_FILE = "misses.jsonl";

/** What a killed run leaves, which may be anybody's. */
export function isLeftOver(name: string, tasks: readonly ResultFiles[]): boolean {
  const own = tasks.flatMap(({ signs, tables, others }) => [...signs, ...tables, ...others]);
  const files = ["files", MISSES_FILE, "report.html", "manifest.json", ...own];
  return name.startsWith(RUN_PREFIX) || files.some((file) => name === `${file}.partial`);
}

export function isOfRun(name: string, tasks: readonly ResultFiles[]): boolean {
  const signs = [LEDGER_FILE, RUN_STORE, MISSES_FILE, ...tasks.flatMap(({ signs }) => signs)];
  return signs.includes(name) || name.startsWith(TASK_MARKER) || isLeftOver(name, tasks);
}

function eraseFromManifest(
  path: string,
  isTheirs: (row: PatientEntry) => boolean,
  othersNotes: ReadonlySet<string>,
): void {
  const manifest = parseObject(readFileSync(path, "utf8")) as Record<string, PatientEntry[] | undefined> | undefined;
  if (!manifest) throw new RefusedError(`${path} is damaged, and may name a patient. Delete it, and purge again.`);
  for (const list of ["deceased", "failures"]) manifest[list] &&= manifest[list].filter((row) => !isTheirs(row));
  manifest.failedNotes &&= manifest.failedNotes.filter((row) =>
    row.patient === undefined ? othersNotes.has(row.note ?? "") : !isTheirs(row),
  );
  // The name of a file of notes may be a patient's id, and nothing says whose the commonest facts are.
  const facts = manifest.facts && { ...manifest.facts, commonest: [] };
  writePrivateFile(path, jsonFile({ ...manifest, input: undefined, facts }));
}

/**
 * Erases patients from the files of one run, but for those that the folder's holder has just written without them.
 * A purge gives the ids that it was `named`, and is thorough even where it finds none of them.
 */
export async function purgeRun(
  folder: ResultFolder,
  patients: Erased,
  { tasks, named, isAnyListed }: { tasks: readonly ResultFiles[]; named?: ReadonlySet<string>; isAnyListed?: boolean },
): Promise<Purged> {
  const { ledger, written } = folder;
  // Through a link, it is the file itself that must change.
  const pathOf = (name: string) => realpathSync(join(folder.path, name));
  const isThere = (name: string) => existsSync(join(folder.path, name));
  const files = ledger.files().filter(({ name }) => !written.has(name));
  const names = [...new Set(files.map(({ name }) => name))];
  const unchanged = names.filter((name) => !/\.(txt|ann)$/.test(name) && ledger.stateOf(name) === "unchanged");

  const found = new Set(isThere(RUN_STORE) ? eraseRows(pathOf(RUN_STORE), { calls: "item" }, patients, !!named) : []);
  const isErased = (id = ""): boolean => patients.has(id) && Boolean(found.add(id));
  const othersNotes = new Set<string>();
  function isTheirs({ patient, note, subject }: PatientEntry): boolean {
    if (isErased(patient ?? subject?.identifier?.value ?? subject?.reference?.replace("Patient/", "") ?? note))
      return true;
    if (note !== undefined) othersNotes.add(note);
    return false;
  }
  const jsonLines = [MISSES_FILE, ...names.filter((name) => /\.(jsonl|ndjson)$/.test(name))];
  for (const name of new Set(jsonLines.filter(isThere))) await dropJsonLines(pathOf(name), isTheirs);
  for (const name of tasks.flatMap(({ tables }) => tables).filter((table) => names.includes(table))) {
    // A spreadsheet drops an id's zeros, and a cell that could start a formula was written behind an apostrophe.
    const resaved = new Set(unchanged.includes(name) ? [] : Array.from(found, withoutZeros));
    await dropCsvRows(pathOf(name), (cell) => resaved.has(cell) || isErased(cell) || isErased(cell.replace(/^'/, "")));
  }
  if (names.includes("manifest.json")) eraseFromManifest(pathOf("manifest.json"), isTheirs, othersNotes);
  ledger.record(unchanged.map((name) => ({ name, from: pathOf(name) })));

  const deleted = readdirSync(folder.path).filter((name) => isLeftOver(name, tasks) || name.endsWith(".jsonl.partial"));
  for (const { name, patient } of files) if (patient !== undefined && isErased(patient)) deleted.push(name);
  const ids = () => new Set([...found, ...(named ?? [])]);
  let isReportClean = false;
  for (const { erase } of tasks) if (await erase?.(folder, { names, isErased, ids })) isReportClean = true;
  if (!isReportClean && names.includes("report.html")) {
    const report = readFileSync(pathOf("report.html"), "utf8");
    if ([...ids()].some((id) => report.includes(html`${id}`.markup))) deleted.push("report.html");
  }
  // Release 0.2.0 did not record whose a note without drugs is. Only a purge takes one that someone has annotated.
  const unowned = files.filter(({ name, patient }) => /\.(txt|ann)$/.test(name) && patient === undefined);
  for (const { name } of named || isAnyListed || found.size > 0 ? unowned : [])
    if (named || ledger.stateOf(`${name.slice(0, -4)}.ann`) !== "changed") deleted.push(name);
  for (const name of deleted) rmSync(join(folder.path, name), { recursive: true, force: true });
  ledger.forgetOldVersions();
  ledger.forgetMissing();
  return { found: [...found], deleted };
}
