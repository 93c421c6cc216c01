import { addNew } from "../platform/collections.js";
import { LIMITS, over } from "../platform/limits.js";
import type { PatientItem } from "./exports/read-patient-items.js";
import { holdsManyPatients } from "./list-note-files.js";
import type { Fact, Note, Patient } from "./note.js";
import type { InputOptions, NoteOptions, SourcedNote } from "./note-options.js";
import { openInput } from "./open-input.js";

/** A criterion may be decided by what a record never mentions, which means nothing if the record is empty. */
export function whyEmpty({ notes, facts = [] }: Patient): string | undefined {
  if (notes.length === 0) return facts.length === 0 ? "the patient has no notes" : undefined;
  return notes.some(({ text }) => /\S/.test(text)) ? undefined : "the patient's notes are all empty";
}

/** Streams whole patients. Every failure in a patient's own notes is reported before that patient is given. */
export async function* readPatients(paths: readonly string[], given: InputOptions = {}): AsyncGenerator<Patient> {
  const onRead: NoteOptions["onRead"] = (read) => {
    given.onRead?.(read);
    // With one patient a file, the total is known now. Otherwise the spool reports it.
    if (!mayInterleave)
      given.onTotal?.({ notes: read.count / read.share, patients: given.patients?.size ?? files.length });
  };
  const { files, notes, facts, people, withdrawals, options, finish } = await openInput(paths, { ...given, onRead });
  const mayInterleave = options.patientFolders || facts || people || files.some(holdsManyPatients);
  const entries: AsyncIterable<SourcedNote | PatientItem<Fact>> = mayInterleave
    ? (await import("./spool-by-patient.js")).spoolByPatient({ notes, facts, people, withdrawals }, options)
    : notes;

  let patient: Patient | undefined;
  let first: SourcedNote | undefined;
  let [size, rows] = [0, 0];
  const passedLimit = () =>
    size > LIMITS.patientText.most ? LIMITS.patientText : rows > LIMITS.patientRows.most && LIMITS.patientRows;
  function* close(): Generator<Patient> {
    if (!patient) return;
    const { id } = patient;
    // A row that names no patient has only its own id, which may by chance be a patient's.
    const demographics = first?.isOwnPatient && first.file.format !== "text" ? undefined : people?.get(id);
    if (demographics && people?.delete(id)) patient.demographics = demographics;
    const file = first?.file.path ?? patient.facts?.[0].file ?? "";
    const fail = (reason: string) => options.onFailure({ file, line: first?.line, patient: id, reason });
    const [limit, empty] = [passedLimit(), whyEmpty(patient)];
    if (limit) fail(`the patient's record is ${over(limit)}`);
    else if (empty) fail(empty);
    else yield { ...patient, notes: patient.notes.sort(byDate) };
  }

  const warned = new Set<string>();
  for await (const entry of entries) {
    const id = "note" in entry ? entry.note.patient : entry.patient;
    if (id !== patient?.id) {
      yield* close();
      [patient, first, size, rows] = [{ id, notes: [] }, undefined, 0, 0];
    }
    rows++;
    if ("item" in entry) {
      patient.facts ??= [];
      if (patient.facts.length === 0 || !passedLimit()) patient.facts.push(entry.item);
      continue;
    }
    first ??= entry;
    size += entry.note.text.length;
    if (!passedLimit()) patient.notes.push(entry.note);
    const warning = groupingWarning(entry);
    if (warning && addNew(warned, warning)) options.onWarning?.(warning);
  }
  yield* close();
  finish();
  if (people?.size && !options.patients) {
    options.onWarning?.(
      `patients in the table of patients who have no readable notes, and are left out: ${people.size}`,
    );
  }
}

function byDate({ date: a = "" }: Note, { date: b = "" }: Note): number {
  return a < b ? -1 : Number(a > b);
}

function groupingWarning({ file, isOwnPatient }: SourcedNote): string | undefined {
  if (!isOwnPatient) return undefined;
  if (file.format !== "text") return `${file.path}: a note with no patient is its own patient; see \`patientColumn\``;
  return file.depth > 1
    ? "each text file is its own patient; add `patientFolders` if each sub-folder is one"
    : undefined;
}
