import type { LeftOut, OptOutOptions } from "./left-out.js";
import { holdsManyPatients, type NoteFile } from "./list-note-files.js";
import type { InputFailure, Note } from "./note.js";
import type { ColumnOptions } from "./note-columns.js";
import type { Withdrawal } from "./withdrawn.js";

export const DATE_ORDERS = ["mdy", "dmy", "ymd"] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];

export interface ReadProgress {
  kind: "notes" | "facts";
  /** How many of them have been read. */
  count: number;
  /** An estimate, from 0 to 1, of the share of their files that has been read. */
  share: number;
}

export interface NoteOptions extends ColumnOptions, OptOutOptions {
  /** How to read 03/04/2091, in a column or in a note's text, where other dates do not settle it. */
  dateOrder?: DateOrder;
  /** Text files belong to the patient whom their folder names. */
  patientFolders?: boolean;
  /** Read only these patients' notes. */
  patients?: ReadonlySet<string>;
  /** More files and folders of results, drugs and diagnoses. Where set, even if empty, those among the notes are read too. */
  facts?: readonly string[];
  /** Takes each file or row that is set aside. Without it, the first one refuses the input. */
  onFailure?: (failure: InputFailure) => void;
  /** Takes what the user should know though nothing was lost, such as a skipped README. */
  onWarning?: (message: string) => void;
  onRead?: (progress: ReadProgress) => void;
  /** Takes how many items the job has in all. It is called again as an estimate improves. */
  onTotal?: (total: { notes: number; patients?: number }) => void;
  signal?: AbortSignal;
}

/** What a job that keeps results or a corpus adds to its user's options. */
export interface InputOptions extends NoteOptions {
  /** In place of `optOut`. */
  leftOut?: LeftOut;
  /** Takes a patient's record numbers and other ids. */
  onOtherIds?: (patient: string, ids: readonly string[]) => void;
  onWithdrawal?: (withdrawal: Withdrawal) => void;
}

/** The options that are plain data and say how a user's files are read. */
export function readingOptions(options: NoteOptions): NoteOptions {
  const { textColumn, idColumn, patientColumn, dateColumn, dateOrder, patientFolders, optOut } = options;
  return { textColumn, idColumn, patientColumn, dateColumn, dateOrder, patientFolders, optOut };
}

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
