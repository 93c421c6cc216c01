import { type ColumnNames, type HeaderOptions, plainName } from "../platform/tables/find-header.js";
import type { NoteFile } from "./list-note-files.js";
import { statusColumns, WITHDRAWAL_COLUMNS } from "./withdrawn.js";

/** The user's names for the columns of a table of notes. */
export interface ColumnOptions {
  textColumn?: string;
  idColumn?: string;
  patientColumn?: string;
  dateColumn?: string;
}

type NamedColumn = "text" | "patient" | "date" | "id";

export const STATUS_COLUMNS = {
  status: ["status"],
  ...statusColumns("note doc document report result record"),
  ...WITHDRAWAL_COLUMNS,
};

export type NoteColumn = NamedColumn | keyof typeof STATUS_COLUMNS;

export const list = (names: string): string[] => names.split(/,\s+/);

export const USUAL_COLUMNS: ColumnNames<NoteColumn> = {
  text: list(`text, note_text, transcription, report_text, document_text, clinical_note, note_content, note_body,
    narrative, content, body, note, notes, report`),
  patient:
    list(`patient, patient_id, subject_id, person_id, pat_id, pt_id, participant_id, mrn, patient_mrn, pat_mrn_id,
    medical_record_number, patient_num, patient_number, patient_no, empi, pid, pat_mrn, mrn_id, mrn_number,
    medical_record_no, med_rec_no, patient_identifier, nhs_number, hospital_number, pt_mrn, mrn_no, mr_no, mr_number,
    nhs_no, hospital_no, patient_key`),
  date: list(`date, note_date, chartdate, record_date, service_date, date_of_service, visit_date, encounter_date,
    document_date, report_date, contact_date, note_datetime, charttime, datetime, timestamp`),
  id: list("note_id, id, document_id, doc_id, report_id, row_id, note_csn_id"),
  ...STATUS_COLUMNS,
};

/** "MR#" and "Medical Record #" hold ids beside a column of names. Elsewhere, "MR" may be a scan. */
export const VAGUE_ID_COLUMNS = ["mr", "medical_record"];

export const COLUMN_HINT = "Name it with `textColumn`, `patientColumn`, `dateColumn` or `idColumn`";

/** The columns that the user named. A table must have these. */
export function namedColumns(options: ColumnOptions): NamedColumn[] {
  return (["text", "patient", "date", "id"] as const).filter((column) => options[`${column}Column`] !== undefined);
}

/** The names to try for a file's patient column. Its column of people's names comes last. */
export function patientColumnsOf(file: NoteFile | undefined, names: readonly string[]): readonly string[] {
  const isName = (name: string) => Number(plainName(name) === "patient");
  return file?.names === "beside ids"
    ? [...names, ...VAGUE_ID_COLUMNS].toSorted((a, b) => isName(a) - isName(b))
    : names;
}

/** The usual names, but for those that the user has given to a column. */
export function noteColumns(options: ColumnOptions, file?: NoteFile): ColumnNames<NoteColumn> {
  const taken = namedColumns(options).map((column) => plainName(options[`${column}Column`] ?? ""));
  const namesOf = (column: NamedColumn): string[] => {
    const named = options[`${column}Column`];
    return named === undefined ? USUAL_COLUMNS[column].filter((name) => !taken.includes(plainName(name))) : [named];
  };
  return {
    ...USUAL_COLUMNS,
    text: namesOf("text"),
    patient: patientColumnsOf(file, namesOf("patient")),
    date: namesOf("date"),
    id: namesOf("id"),
  };
}

export function noteTable(options: ColumnOptions, file?: NoteFile): HeaderOptions<NoteColumn> {
  const required = [...new Set(["text" as const, ...namedColumns(options)])];
  return { columns: noteColumns(options, file), required, hint: COLUMN_HINT };
}
