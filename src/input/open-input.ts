import { resolve } from "node:path";
import { addNew } from "../platform/collections.js";
import { placeInFile, RefusedError, UnreadableError, WrongContentError } from "../platform/errors.js";
import { listFirst } from "../platform/format.js";
import { withDateOrder } from "./dates/date-order.js";
import type { Export } from "./exports/open-export.js";
import { openLeftOut } from "./left-out.js";
import { holdsManyPatients, listNoteFiles, mayBeRecord, type NoteFile } from "./list-note-files.js";
import type { InputFailure, Note } from "./note.js";
import {
  type InputOptions,
  type NoteOptions,
  type NoteSource,
  patientOfFile,
  type SourcedNote,
  type SourceOptions,
} from "./note-options.js";
import { watchInput } from "./watch-input.js";
import type { Withdrawal } from "./withdrawn.js";

const NOT_READ = "this format is not read; export the notes as text, CSV, xlsx or JSON Lines";

// A format's parser is loaded only when a file needs it.
const SOURCES: Record<Exclude<NoteFile["format"], "companion">, () => Promise<NoteSource>> = {
  text: async () => (await import("./formats/text-notes.js")).textNotes,
  xml: async () => (await import("./formats/read-n2c2-file.js")).xmlNotes,
  table: async () => (await import("./formats/row-notes.js")).tableNotes,
  "json lines": async () => (await import("./formats/row-notes.js")).jsonLinesNotes,
  fhir: async () => (await import("./formats/fhir-notes.js")).fhirNotes,
  document: async () => (file) => {
    throw new WrongContentError(file.path, NOT_READ);
  },
};

const NAMES_SHOWN = 5;

/** Finds the patient whom a skipped file belongs to: the one whose folder it is in, or whose "101.txt" is beside "101.pdf". */
function createOwnerFinder(files: readonly NoteFile[], { patientFolders, facts }: NoteOptions) {
  let patients: Map<string, string> | undefined;
  const stemOf = ({ path }: NoteFile) => path.replace(/\.[^.\\/]+(?:\.gz)?$/i, "");
  return (skipped: NoteFile): string | undefined => {
    // A job that reads only notes does not miss a table of results.
    if (!mayBeRecord(skipped) || (skipped.format === "table" && !facts)) return undefined;
    if (patientFolders && skipped.folder !== undefined) return skipped.folder;
    patients ??= new Map(
      files.filter(({ format }) => format === "text" || format === "xml").map((file) => [stemOf(file), file.name]),
    );
    return skipped.format === "document" || skipped.format === "companion" ? patients.get(stemOf(skipped)) : undefined;
  };
}

/** The notes of every file in turn, each with an id of its own. */
async function* readSourcedNotes(files: NoteFile[], options: SourceOptions): AsyncGenerator<SourcedNote> {
  const loose = options.patientFolders && files.find(({ format, folder }) => format === "text" && folder === undefined);
  if (loose) {
    throw new RefusedError(
      `${loose.path} is in no patient's folder. With \`patientFolders\`, give the folder that holds those folders`,
    );
  }
  const sources: Partial<Record<NoteFile["format"], NoteSource>> = {};
  const uses = new Map<string, number>();
  const skipped = files.filter(({ format }) => format === "companion").map(({ path }) => path);
  if (skipped.length > 0) options.onWarning?.(`skipped, as not notes: ${listFirst(skipped, NAMES_SHOWN)}`);
  const ownerOf = createOwnerFinder(files, options);
  for (const file of files) {
    if (file.format === "companion") {
      const owner = ownerOf(file);
      if (owner !== undefined) options.onFailure({ file: file.path, patient: owner, reason: NOT_READ });
      continue;
    }
    const patient = patientOfFile(file, options);
    // With or without `patientFolders`, "101/visit.txt" is 101's. A file that is called by its path keeps its ending.
    const names = file.name.replace(/\.(xml|te?xt)(\.gz)?$/i, "").split("/");
    if (patient !== undefined && names.some(options.hasOptedOut)) continue;
    const source = sources[file.format] ?? (await SOURCES[file.format]());
    sources[file.format] = source;
    try {
      for await (const sourced of source(file, options)) {
        makeIdUnique(sourced, uses, options);
        yield sourced;
      }
    } catch (error) {
      if (!(error instanceof UnreadableError) || (files.length === 1 && uses.size === 0)) throw error;
      const owner = error instanceof WrongContentError ? ownerOf(file) : undefined;
      if (error instanceof WrongContentError && file.depth > 0 && owner === undefined) {
        options.onWarning?.(`skipped ${error.message}`);
        continue;
      }
      const reason =
        patient === undefined && error.line ? `${error.reason}; the rest of the file is lost` : error.reason;
      options.onFailure({ file: file.path, line: error.line, patient: owner ?? patient, reason });
    }
  }
}

function makeIdUnique(
  { note, file, line, isOwnPatient }: SourcedNote,
  uses: Map<string, number>,
  options: NoteOptions,
) {
  const written = note.id;
  let count = uses.get(written) ?? 0;
  while (uses.has(note.id)) note.id = `${written}#${++count}`;
  uses.set(note.id, 1);
  if (note.id === written) return;
  uses.set(written, count);
  if (isOwnPatient) note.patient = note.id;
  options.onWarning?.(`${placeInFile(file.path, line)}: the note id ${written} is taken, so this one is ${note.id}`);
}

export interface Input extends Export {
  notes: AsyncIterable<SourcedNote>;
  /** It fills as the notes are read. */
  withdrawals: Withdrawal[];
  options: SourceOptions;
  /** To be called after the last note and fact. It reports on the opt-out list, and refuses input that gave nothing. */
  finish(): void;
}

/** Readies files and folders for reading, with the opt-out list in force. */
export async function openInput(paths: readonly string[], given: InputOptions): Promise<Input> {
  const listPath = given.optOut;
  const leftOut = given.leftOut ?? (await openLeftOut(given));
  const hasOptedOut = leftOut.has;
  // A file may be read for both its notes and its facts.
  const reported = new Set<string>();
  const onFailure = (failure: InputFailure): void => {
    const { file, line, patient, reason } = failure;
    if (patient !== undefined && (given.patients?.has(patient) === false || hasOptedOut(patient))) return;
    const message = `${placeInFile(file, line)}: ${reason}`;
    if (!given.onFailure) throw new RefusedError(message);
    if (addNew(reported, `${patient} ${message}`)) given.onFailure(failure);
  };
  const withdrawals: Withdrawal[] = [];
  const onWithdrawal = (withdrawal: Withdrawal): void => {
    withdrawals.push(withdrawal);
    given.onWithdrawal?.(withdrawal);
  };
  const options = { ...given, hasOptedOut, onFailure, onWithdrawal };

  const taken = new Set(listPath === undefined ? [] : [resolve(listPath)]);
  const isNew = ({ path }: NoteFile) => addNew(taken, resolve(path));
  // A spreadsheet saves tab-delimited text as ".txt".
  const asFacts = (file: NoteFile): NoteFile =>
    file.format === "text" && file.depth === 0 ? { ...file, format: "table" } : file;
  const extra = listNoteFiles(given.facts ?? [])
    .filter(isNew)
    .map(asFacts);
  const files = listNoteFiles(paths).filter(isNew);
  const opened: Export =
    extra.length > 0 || files.some(holdsManyPatients)
      ? await (await import("./exports/open-export.js")).openExport(files, extra, options, leftOut.list)
      : { files };

  let hasNotes = false;
  async function* notes(): AsyncGenerator<SourcedNote> {
    for await (const sourced of withDateOrder(readSourcedNotes(opened.files, options), given.dateOrder)) {
      hasNotes = true;
      if (given.patients?.has(sourced.note.patient) !== false) yield sourced;
    }
  }
  function finish(): void {
    const { listed, purged } = leftOut.counts();
    if (!hasNotes && !opened.facts && listed + purged + withdrawals.length === 0) {
      throw new RefusedError(
        "no notes could be read. Give n2c2 XML, text, tables, JSON Lines or FHIR NDJSON, or folders of them",
      );
    }
    leftOut.report();
  }
  const { facts, factFiles = [] } = opened;
  return {
    ...opened,
    notes: watchInput(notes(), { kind: "notes", files: opened.files, pathOf: ({ file }) => file.path }, given),
    facts: facts && watchInput(facts, { kind: "facts", files: factFiles, pathOf: ({ item }) => item.file }, given),
    withdrawals,
    options,
    finish,
  };
}

/** Streams the notes in files and folders, in the order that they are found. */
export async function* readNotes(paths: readonly string[], options: NoteOptions = {}): AsyncGenerator<Note> {
  const { notes, finish } = await openInput(paths, options);
  for await (const { note } of notes) yield note;
  finish();
}
