import { RefusedError } from "../../platform/errors.js";
import type { NoteFile } from "../list-note-files.js";
import type { Demographics, Fact } from "../note.js";
import type { SourceOptions } from "../note-options.js";
import type { OptOut } from "../read-opt-out.js";
import type { PatientItem } from "./read-patient-items.js";
import { findPeople, isNamedForPeople, patientColumns, readPeople } from "./read-people.js";
import { hasOnlyIds, mayHold, refuseNamesakes, type SurveyedFile, surveyFile } from "./survey-file.js";

export interface Export {
  /** Those to read for notes, and those to name as skipped. */
  files: NoteFile[];
  people?: Map<string, Demographics>;
  facts?: AsyncIterable<PatientItem<Fact>>;
  factFiles?: NoteFile[];
}

/** JSON Lines has no header, so any that is neither FHIR nor named for patients may hold notes. */
const mayBeNotes = ({ file, resourceType }: SurveyedFile): boolean =>
  file.format === "json lines" && !resourceType && !isNamedForPeople(file.path);

/** Whether the job reads this file: for its notes or, if facts are wanted, for its facts or demographics. */
async function isRead(entry: SurveyedFile, options: SourceOptions): Promise<boolean> {
  if (entry.noteHeaders.length > 0 || mayBeNotes(entry)) return true;
  if (!options.facts) return false;
  if ((await findPeople([entry], options)).size > 0) return true;
  const { findFacts } = await import("./find-facts.js");
  return (await findFacts([entry], patientColumns([entry], options), options)).size > 0;
}

/** Where one file knows patients by name alone, all are joined by name, or its rows would reach nobody. */
async function surveyAll(files: readonly NoteFile[], options: SourceOptions): Promise<SurveyedFile[]> {
  const all: SurveyedFile[] = [];
  for (const file of files) all.push(await surveyFile(file, options));
  const byName: SurveyedFile[] = [];
  for (const entry of all) if (entry.file.names === "alone" && (await isRead(entry, options))) byName.push(entry);
  if (byName.length === 0) return all;
  const withBoth = all.filter(({ file }) => file.names === "beside ids");
  await refuseNamesakes([...byName, ...withBoth].map(({ file }) => file));
  for (const entry of withBoth.length > 0 ? all : []) {
    if (!(await hasOnlyIds(entry.file)) || !(await isRead(entry, options))) continue;
    throw new RefusedError(
      `${byName[0].file.path} has only patients' names, and ${entry.file.path} only their ids. Give every file a column of ids.`,
    );
  }
  for (const [at, { file }] of all.entries())
    if (file.names === "beside ids") all[at] = await surveyFile({ ...file, names: "alone" }, options);
  return all;
}

/** Tells the notes of an export from its tables of patients and of facts. `extra` are the files given as facts. */
export async function openExport(
  files: readonly NoteFile[],
  extra: readonly NoteFile[],
  options: SourceOptions,
  optOut?: OptOut,
): Promise<Export> {
  const all = await surveyAll([...files, ...extra], options);
  const [surveyed, given] = [all.slice(0, files.length), all.slice(files.length)];
  for (const entry of given) entry.noteHeaders = [];
  const peopleFiles = await findPeople(all, options);
  const isWanted = peopleFiles.size > 0 && (options.facts || optOut);
  const opened: Export = { files: [], people: isWanted ? await readPeople(peopleFiles, options, optOut) : undefined };

  const used = new Set(peopleFiles.keys());
  const candidates = all.filter(
    (entry) =>
      entry.resourceType ||
      (entry.file.format === "table" &&
        entry.noteHeaders.length === 0 &&
        !(used.has(entry) && isNamedForPeople(entry.file.path))),
  );
  if (options.facts && candidates.length > 0) {
    const { findFacts, readFacts } = await import("./find-facts.js");
    const factFiles = await findFacts(candidates, patientColumns(all, options), options);
    for (const entry of factFiles.keys()) used.add(entry);
    const found = surveyed.filter((entry) => factFiles.has(entry) && !entry.resourceType).map(({ file }) => file.path);
    if (found.length > 0) options.onWarning?.(`read as results, drugs or diagnoses, not as notes: ${found.join(", ")}`);
    if (factFiles.size > 0) opened.facts = readFacts(factFiles.values(), options);
    opened.factFiles = Array.from(factFiles.keys(), ({ file }) => file);
  }
  const unused = given.filter((entry) => !used.has(entry));
  // A folder of facts holds other tables too, such as the names of their codes.
  const [unrecognised] =
    unused.length === given.length
      ? unused
      : unused.filter(({ file }) => file.depth === 0 && !/concept|medication/i.test(file.name));
  if (unrecognised) {
    throw new RefusedError(
      `${unrecognised.file.path} is not FHIR facts, or a table with a patient column and a name or code column`,
    );
  }
  for (const { file, noteHeaders } of peopleFiles.keys()) {
    // It may be a table of notes whose text column has an unusual name.
    const isInDoubt =
      file.format === "table" && noteHeaders.length === 0 && !isNamedForPeople(file.path) && !/death/i.test(file.name);
    if (isInDoubt) options.onWarning?.(`${file.path} has no text column, and is taken for a table about patients`);
  }
  for (const { file } of unused) opened.files.push({ ...file, format: "companion" });
  for (const entry of surveyed) {
    const { file, resourceType, noteHeaders } = entry;
    if (mayHold(entry, "DocumentReference")) opened.files.push({ ...file, format: "fhir" });
    else if (noteHeaders.length > 0 || !used.has(entry) || mayBeNotes(entry))
      opened.files.push(resourceType ? { ...file, format: "companion" } : file);
  }
  return opened;
}
