import type { Demographics, Fact, Note, Patient } from "../../input/note.js";
import { fateOf, groupWithdrawals, type Withdrawal } from "../../input/withdrawn.js";
import { sha256 } from "../../platform/sha256.js";
import { type Corpus, type NoteRow, noteOfRow } from "./open-corpus.js";

export interface NoteCounts {
  added: number;
  changed: number;
  unchanged: number;
  /** Withdrawn by the export, or no longer in a record that is replaced. */
  removed: number;
}

/**
 * How a note is known again, surest first. An id alone will not do: an export without ids numbers its rows, and next
 * month's gives those numbers to other notes.
 */
const LIKENESSES = [
  ["id", "date", "text"],
  ["date", "text"],
  ["id", "date"],
  ["id", "text"],
] as const;

function pairNotes(notes: readonly Note[], held: readonly NoteRow[]): Map<Note, NoteRow> {
  const pairs = new Map<Note, NoteRow>();
  const unpaired = new Set(held);
  for (const fields of LIKENESSES) {
    if (unpaired.size === 0) break;
    const keyOf = (note: Note | NoteRow) => fields.map((field) => note[field] ?? "").join("\n");
    const byKey = new Map(Array.from(unpaired, (note) => [keyOf(note), note]));
    for (const note of notes.filter((each) => !pairs.has(each))) {
      const match = byKey.get(keyOf(note));
      if (match && unpaired.delete(match)) pairs.set(note, match);
    }
  }
  return pairs;
}

/** A row that comes again, perhaps with a new status or end, takes the place of the one held. */
function mergeFacts(held: readonly Fact[], given: readonly Fact[]): Fact[] {
  const keyOf = ({ resource, kind, codes, names, date, value }: Fact) =>
    JSON.stringify([resource, kind, codes, names, ...(resource ? [] : [date, value])]);
  const renewed = new Set(given.map(keyOf));
  // A resource that is entered in error may have lost its code.
  const voided = new Set(
    given.flatMap(({ resource, status }) => (status === "void" && resource?.includes("/") ? resource : [])),
  );
  return [...held.filter((fact) => !renewed.has(keyOf(fact)) && !voided.has(fact.resource ?? "")), ...given];
}

/** Merges patients into a corpus. With `replace`, what is given of a patient is the whole record. */
export function createPatientWriter(corpus: Corpus, replace: boolean) {
  const counts: NoteCounts = { added: 0, changed: 0, unchanged: 0, removed: 0 };
  const findPatient = corpus.prepare<[string], { key: number; demographics: string | null; facts: string | null }>(
    "SELECT key, demographics, facts FROM patients WHERE id = ?",
  );
  const insertPatient = corpus.prepare("INSERT INTO patients (id) VALUES (?)");
  const setDemographics = corpus.prepare("UPDATE patients SET demographics = ? WHERE key = ?");
  const setFacts = corpus.prepare("UPDATE patients SET facts = ? WHERE key = ?");
  const notesOf = corpus.prepare<[number], NoteRow>("SELECT * FROM notes WHERE patient = ?");
  const insertNote = corpus.prepare("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)");
  const relabelNote = corpus.prepare("UPDATE notes SET id = ?, superseded = ? WHERE key = ?");
  const deleteNote = corpus.prepare("DELETE FROM notes WHERE key = ?");
  const withdrawn = new Set(corpus.prepare<[], string>("SELECT hash FROM withdrawn").pluck().all());
  const hashOf = ({ patient, date, text }: Note) => sha256(JSON.stringify([patient, date, text]));

  function writeNotes(patient: number, notes: readonly Note[]): void {
    const held = notesOf.all(patient);
    const pairs = pairNotes(notes, held);
    const paired = new Set(pairs.values());
    const others = held.filter((note) => !paired.has(note));
    if (replace) for (const { key } of others) counts.removed += deleteNote.run(key).changes;
    const taken = new Set(replace ? [] : others.map(({ id }) => id));
    for (const note of notes) {
      let { id } = note;
      for (let count = 2; taken.has(id); count++) id = `${note.id}#${count}`;
      taken.add(id);
      const old = pairs.get(note);
      // A small addition may not show the order of day and month that the first export did.
      const dayFirst = note.dayFirst === undefined ? (old?.dayFirst ?? null) : Number(note.dayFirst);
      const isSame = old?.text === note.text && old.date === (note.date ?? null) && old.dayFirst === dayFirst;
      counts[isSame ? "unchanged" : old ? "changed" : "added"]++;
      // An older export may be added after the one that withdrew the note, or a newer one may have restored it.
      const superseded = note.superseded || (withdrawn.size > 0 && withdrawn.has(hashOf(note))) ? 1 : null;
      if (isSame) {
        if (old.id !== id || old.superseded !== superseded) relabelNote.run(id, superseded, old.key);
        continue;
      }
      if (old) deleteNote.run(old.key);
      insertNote.run(old?.key, patient, id, note.date, note.text, dayFirst, superseded);
    }
  }

  /** Does nothing for a patient who is not held. */
  function writeDemographics(id: string, demographics: Demographics): void {
    const held = findPatient.get(id);
    if (!held) return;
    const kept = replace ? {} : JSON.parse(held.demographics ?? "{}");
    setDemographics.run(JSON.stringify({ ...kept, ...JSON.parse(JSON.stringify(demographics)) }), held.key);
  }

  function write({ id, notes, demographics, facts }: Patient): void {
    const held = findPatient.get(id);
    const key = held?.key ?? Number(insertPatient.run(id).lastInsertRowid);
    if (notes.length > 0) writeNotes(key, notes);
    if (demographics) writeDemographics(id, demographics);
    if (facts) setFacts.run(JSON.stringify(mergeFacts(replace ? [] : JSON.parse(held?.facts ?? "[]"), facts)), key);
  }

  /** Drops the stored notes that an export takes back, and a patient of whom nothing is then left. */
  function withdraw(withdrawals: readonly Withdrawal[]): void {
    const remember = corpus.prepare("INSERT OR IGNORE INTO withdrawn VALUES (?)");
    const dropIfEmpty = corpus.prepare(
      "DELETE FROM patients WHERE key = ? AND facts IS NULL AND NOT EXISTS (SELECT 1 FROM notes WHERE patient = patients.key)",
    );
    const concerning = groupWithdrawals(withdrawals);
    const patients = new Set(withdrawals.flatMap(({ patient }) => patient ?? []));
    const ids = withdrawals.flatMap(({ id, patient }) => (patient === undefined && id !== undefined ? id : []));
    const holders = corpus.prepare<[string], string>(`
      SELECT patients.id FROM notes JOIN patients ON patients.key = patient WHERE notes.id IN (SELECT value FROM json_each(?))`);
    for (const patient of ids.length > 0 ? holders.pluck().all(JSON.stringify(ids)) : []) patients.add(patient);
    for (const patient of patients) {
      const key = findPatient.get(patient)?.key ?? 0;
      for (const row of notesOf.all(key)) {
        const note = noteOfRow(row, patient);
        const fate = fateOf(note, concerning(note));
        if (fate === "superseded") relabelNote.run(row.id, 1, row.key);
        if (fate !== "withdrawn") continue;
        counts.removed += deleteNote.run(row.key).changes;
        remember.run(hashOf(note));
        dropIfEmpty.run(key);
      }
    }
  }

  return { counts, write, writeDemographics, withdraw };
}
