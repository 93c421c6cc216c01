import Database from "better-sqlite3";
import { groupBy } from "../platform/collections.js";
import { looseId } from "./cell-value.js";
import type { PatientItem } from "./exports/read-patient-items.js";
import type { NoteFile } from "./list-note-files.js";
import type { Demographics, Fact, InputFailure, Note, RowPlace } from "./note.js";
import type { SourcedNote, SourceOptions } from "./note-options.js";
import type { Input } from "./open-input.js";
import { fateOf, groupWithdrawals } from "./withdrawn.js";

/** What is kept beside a note's text. `file` is a place in the list of files. */
type Spooled = Omit<Note, "patient" | "text"> & { file: number; line?: number };

/** Gives the notes and facts back with each patient's together, and patients in the order in which they first came. */
export async function* spoolByPatient(
  { notes, facts, people, withdrawals }: Pick<Input, "notes" | "facts" | "people" | "withdrawals">,
  { onTotal, onFailure }: SourceOptions,
): AsyncGenerator<SourcedNote | PatientItem<Fact>> {
  // A database with no name spills into a file that SQLite unlinks on opening, so even a kill leaves no text behind.
  const spool = new Database("");
  try {
    spool.exec(`
      PRAGMA page_size = 16384;
      CREATE TABLE note (patient, own, json, text);
      CREATE TABLE fact (patient, json);
      BEGIN`);
    const insert = spool.prepare("INSERT INTO note VALUES (?, ?, ?, ?)");
    const files: NoteFile[] = [];
    for await (const { note, file, line, isOwnPatient } of notes) {
      if (files.at(-1) !== file) files.push(file);
      const { patient, text, ...rest } = note;
      insert.run(patient, Number(isOwnPatient), JSON.stringify({ ...rest, file: files.length - 1, line }), text);
    }
    const insertFact = spool.prepare("INSERT INTO fact VALUES (?, ?)");
    for await (const { patient, item } of facts ?? []) insertFact.run(patient, JSON.stringify(item));
    spool.exec("CREATE INDEX notes_of ON note (patient, own); CREATE INDEX facts_of ON fact (patient); COMMIT");
    const notesOf = spool
      .prepare<[string, number], [string, string]>("SELECT json, text FROM note WHERE patient = ? AND own = ?")
      .raw();
    const concerning = groupWithdrawals(withdrawals);
    // A table may list a note's deleted draft beside its signed text, under one id and date.
    const withdrawalsOf = (note: Note, { path }: NoteFile) => concerning(note).filter(({ file }) => file !== path);
    const count = (query: string) => spool.prepare<[], number>(query).pluck().get() ?? 0;
    onTotal?.({
      notes: count("SELECT max(rowid) FROM note"),
      patients: count("SELECT count(*) FROM (SELECT patient FROM note UNION SELECT patient FROM fact)"),
    });
    const factRows = spool.prepare<[string], string>("SELECT json FROM fact WHERE patient = ?").pluck();
    function* factsOf(patient: string): Generator<PatientItem<Fact>> {
      for (const json of factRows.iterate(patient)) yield { patient, item: JSON.parse(json) };
    }
    const ids = (query: string) => spool.prepare<[], string>(query).pluck().all();
    const noteless = ids(
      "SELECT patient FROM fact GROUP BY patient HAVING patient NOT IN (SELECT patient FROM note) ORDER BY min(rowid)",
    );
    if (noteless.length > 0 || people?.size) {
      const orphans = noteless.map((patient): [string, Fact] => [patient, JSON.parse(factRows.get(patient) ?? "")]);
      reportLookalikes(ids("SELECT DISTINCT patient FROM note"), orphans, people, onFailure);
    }
    const patients = spool.prepare<[], [patient: string, own: number, namesakes: number]>(`
      SELECT patient, own, count(*) OVER (PARTITION BY patient) - 1 FROM note GROUP BY patient, own ORDER BY min(rowid)`);
    for (const [name, own, namesakes] of patients.raw().iterate()) {
      const patient = own && namesakes ? `${name} (no patient)` : name;
      let takesFacts = patient === name;
      for (const [json, text] of notesOf.iterate(name, own)) {
        const { file, line, id, date, ...marks }: Spooled = JSON.parse(json);
        // The id of a row that names no patient may by chance be a patient's. A text file's name is meant as one.
        takesFacts &&= !own || files[file].format === "text";
        const note: Note = { id, patient, date, text, ...marks };
        const fate = withdrawals.length > 0 && fateOf(note, withdrawalsOf(note, files[file]));
        if (fate === "withdrawn") continue;
        if (fate) note.superseded = true;
        yield { note, file: files[file], line, isOwnPatient: own === 1 };
      }
      if (facts && takesFacts) yield* factsOf(name);
    }
    for (const patient of noteless) yield* factsOf(patient);
  } finally {
    spool.close();
  }
}

/**
 * Rows of "101" beside notes of "00101" are probably one patient's, after a spreadsheet dropped the zeros. To join them
 * would be a guess, and to say nothing would lose the rows, so the patient with the notes gets a failure.
 * `orphans` are the ids that have facts and no notes, each with a row.
 */
function reportLookalikes(
  withNotes: readonly string[],
  orphans: readonly [id: string, row: RowPlace][],
  people: ReadonlyMap<string, Demographics> | undefined,
  onFailure: (failure: InputFailure) => void,
): void {
  const alike = groupBy(withNotes, looseId);
  function report(id: string, { file, line }: RowPlace): void {
    const patients = alike.get(looseId(id)) ?? [];
    if (patients.includes(id)) return;
    for (const patient of patients) {
      // The table of patients knows them as two.
      if (people?.has(id) && people.has(patient)) continue;
      const reason = `patient ${id} has no notes, and may be ${patient}, whose id a spreadsheet has changed; write the ids alike in every file`;
      onFailure({ file, line, patient, reason });
    }
  }
  for (const [id, row] of orphans) report(id, row);
  for (const [id, { birth, sex, death }] of people ?? []) {
    const row = death ?? birth ?? sex;
    if (row) report(id, row);
  }
}
