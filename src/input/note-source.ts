import { holdsManyPatients, type NoteFile } from "./list-note-files.js";
import type { InputFailure, Note } from "./note.js";
import type { InputOptions, NoteOptions } from "./note-options.js";

export interface SourcedNote {
  note: Note;
  file: NoteFile;
  line?: number;
  /** No patient was given, so `note.patient` only stands in for one, and joins no patient of the same name. */
  isOwnPatient: boolean;
  /** Whether its own date was written day first, where its file shows an order. */
  hasDayFirstDate?: boolean;
}

export interface SourceOptions extends InputOptions {
  onFailure: (failure: InputFailure) => void;
  /** Asked before anything else is done with a patient's file, row or resource. */
  hasOptedOut: (patient: string) => boolean;
}

/** Reads one format. It throws an UnreadableError for a file that it cannot go on with. */
export type NoteSource = (file: NoteFile, options: SourceOptions) => Iterable<SourcedNote> | AsyncIterable<SourcedNote>;

/** The patient of a file, for the formats that hold one patient. */
export function patientOfFile(file: NoteFile, options: NoteOptions): string | undefined {
  if (holdsManyPatients(file)) return undefined;
  return options.patientFolders && file.format !== "xml" ? file.folder : file.name;
}
