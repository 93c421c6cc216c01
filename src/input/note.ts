import { sha256 } from "../platform/sha256.js";

export interface Note {
  id: string;
  patient: string;
  /** As YYYY-MM-DD. */
  date?: string;
  /** Whether 3/4/91 in the text is 3 April, where the text does not show. Without it, such a date may be either. */
  dayFirst?: boolean;
  /** A later version has taken its place, and may have corrected it. It rules nobody out. */
  superseded?: boolean;
  /** Exactly as it was read. */
  text: string;
}

/** The row of an export that gave a value. In Parquet and xlsx, `line` is the row's number. */
export interface RowPlace {
  file: string;
  line: number;
}

/** The days that a date such as "1961" or "1961-03" may stand for, as YYYY-MM-DD. Equal for a whole date. */
export interface DateBounds {
  earliest: string;
  latest: string;
}

/** What an export's own tables say of a patient. A value on which rows disagree is left out. */
export interface Demographics {
  birth?: RowPlace & DateBounds;
  sex?: RowPlace & { value: "female" | "male" };
  /** Without bounds where the export says only that the patient has died. */
  death?: RowPlace & Partial<DateBounds>;
}

export interface Patient {
  id: string;
  /** Oldest first; undated notes come first, in the order read. */
  notes: Note[];
  demographics?: Demographics;
  /** Rows of results, drugs and diagnoses, in the order read. */
  facts?: Fact[];
}

/** A file or row that could not be read. It never holds note text. */
export interface InputFailure {
  file: string;
  line?: number;
  /** Whose record is now incomplete. Where the input does not say, anyone's may be. */
  patient?: string;
  reason: string;
}

/** Shows whether offsets still point into the same text: the first 16 hex digits of the SHA-256 of its UTF-8. */
export function noteHash(note: Pick<Note, "text">): string {
  return sha256(note.text).slice(0, 16);
}

export type FactKind = "result" | "condition" | "medication" | "allergy" | "procedure";

/** "past" was true at some time, and may be still. A "void" row was entered in error or cancelled. */
export type FactStatus = "active" | "past" | "ended" | "planned" | "unconfirmed" | "refuted" | "void";

export interface FactResult {
  /** As written: "1.8", "<0.1", "Non-reactive". */
  value?: string;
  unit?: string;
  /** The reference range: "0.6-1.3". */
  range?: string;
}

/** A row of a table of results, diagnoses, drugs, allergies or procedures. */
export interface Fact extends RowPlace, FactResult {
  /** Where the table does not say, the concept's group does. */
  kind?: FactKind;
  /** A FHIR resource's type and id, since one line may hold a whole bundle. */
  resource?: string;
  /** As `SYSTEM|code`, or bare where the table names no system. */
  codes: string[];
  /** What the row calls it, best first. */
  names: string[];
  status?: FactStatus;
  /** When it was measured, recorded or started, as YYYY-MM-DD. */
  date?: string;
  /** When it began or was done, where the row says so apart from `date`. */
  onset?: DateBounds;
  /** When a drug's supply or a condition ended, as YYYY-MM-DD. */
  end?: string;
}
