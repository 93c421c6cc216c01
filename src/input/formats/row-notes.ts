import { NOT_UTF8, UnreadableError, WrongContentError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { UNPAIRED_QUOTE } from "../../platform/tables/csv-rows.js";
import { type Header, matchColumns } from "../../platform/tables/find-header.js";
import { readTable } from "../../platform/tables/read-table.js";
import { cellValue, idFault, idValue } from "../cell-value.js";
import { DATE_FAULTS, DateColumn } from "../dates/read-note-date.js";
import type { NoteFile } from "../list-note-files.js";
import { COLUMN_HINT, type NoteColumn, namedColumns, noteColumns, noteTable, STATUS_COLUMNS } from "../note-columns.js";
import type { NoteOptions, NoteSource, SourcedNote, SourceOptions } from "../note-options.js";
import { ROWS_TO_FIND_FIELDS } from "../rows/read-rows.js";
import { type CheckedRow, markWrappedLines, WRAPPED } from "../rows/wrapped-lines.js";
import { isWithdrawn } from "../withdrawn.js";

/** A row of any table-like format. With a `fault`, `values` holds only what can still be trusted. */
export interface NoteRow {
  line: number;
  values: Partial<Record<NoteColumn, string>>;
  fault?: string;
  lacksPatientColumn?: boolean;
  /** The ids of the notes whose place it takes. */
  replaces?: string[];
}

const SUPERSEDED = /^\s*(?:super[sc]eded|replaced|obsolete)\b/i;

function isSuperseded(values: NoteRow["values"]): boolean {
  return Object.entries(values).some(([column, value = ""]) => column.endsWith("status") && SUPERSEDED.test(value));
}

/** Makes notes of rows. `readRows` is called a second time if later rows must settle the order of day and month. */
export async function* rowNotes(
  readRows: () => AsyncIterable<NoteRow>,
  file: NoteFile,
  options: SourceOptions,
): AsyncGenerator<SourcedNote> {
  const dates = new DateColumn(options.dateOrder);
  const folder = options.patientFolders ? file.folder : undefined;
  let count = 0;
  let withdrawn = 0;
  for await (const { line, values, fault, replaces = [], lacksPatientColumn } of readRows()) {
    count++;
    const writtenId = idValue(values.id);
    const writtenPatient = lacksPatientColumn ? folder : idValue(values.patient);
    const writtenDate = cellValue(values.date);
    const id = writtenId ?? `${file.name}-${count}`;
    const patient = writtenPatient ?? id;
    if (options.hasOptedOut(patient)) continue;
    const place = { file: file.path, line };
    const date = writtenDate && !fault ? await dates.settle(writtenDate, place, readRows) : undefined;
    if (isWithdrawn(values)) {
      withdrawn++;
      const whose = writtenPatient ?? (file.format === "fhir" ? undefined : patient);
      const scope = file.format === "fhir" ? undefined : file.path;
      options.onWithdrawal?.({ id: writtenId, patient: whose, date, text: values.text, file: scope });
      continue;
    }
    for (const replaced of replaces) options.onWithdrawal?.({ id: replaced, patient });
    const reason =
      fault ?? idFault(patient) ?? idFault(id) ?? (writtenDate && !date ? DATE_FAULTS.unreadable : undefined);
    if (reason) {
      const isKnown = !idFault(patient) && (!fault || writtenPatient || values.patient === "");
      options.onFailure({ file: file.path, line, patient: isKnown ? patient : undefined, reason });
    } else {
      const note = { id, patient, date, text: values.text ?? "", ...(isSuperseded(values) && { superseded: true }) };
      yield { note, file, line, isOwnPatient: !writtenPatient, hasDayFirstDate: dates.isDayFirst };
    }
  }
  if (withdrawn > 0) options.onWarning?.(`${file.path}: notes dropped as deleted or entered in error: ${withdrawn}`);
}

const LIKE_DATE = /date|dttm|time|(?:^|[\s_])dt$/i;
const NOT_OF_NOTE = /birth|death|deceased/i;

export const tableNotes: NoteSource = (file, options) => rowNotes(() => tableRows(file, options), file, options);

async function* tableRows(file: NoteFile, options: NoteOptions): AsyncGenerator<NoteRow> {
  const { path } = file;
  const onOtherSheet = (name: string) => options.onWarning?.(`${path}: the sheet "${name}" holds no notes`);
  function accepts({ names, positions }: Header<NoteColumn>): boolean {
    const unused =
      positions.date === undefined && names.find((name) => LIKE_DATE.test(name) && !NOT_OF_NOTE.test(name));
    if (unused)
      options.onWarning?.(`${path}: the notes are undated. If "${unused}" is their date, name it with \`dateColumn\``);
    return true;
  }
  const rows = readTable(path, { ...noteTable(options, file), keepBadRows: true, onOtherSheet, accepts });
  for await (const row of markWrappedLines(rows)) {
    const lacksPatientColumn = row.header.positions.patient === undefined;
    for (const [values, fault] of valuesOf(row)) yield { line: row.line, values, fault, lacksPatientColumn };
  }
}

/** A row's values, or what can be trusted of them with its fault, once for each patient who may have lost a note by it. */
function valuesOf(row: CheckedRow<NoteColumn>): [NoteRow["values"], fault?: string][] {
  const { values, cells, header, fault, affectedPatients } = row;
  const { text = 0, id = 0, patient = 0 } = header.positions;
  if (affectedPatients) return affectedPatients.map((owner) => [{ patient: owner || undefined }, WRAPPED]);
  if (cells.length <= Math.max(text, id, patient))
    return [[{}, "the row has too few cells; put quotes round cells that hold line breaks"]];
  if (!fault) return [[values]];
  // The rows that a quote has swallowed may be anybody's.
  if (fault === UNPAIRED_QUOTE)
    return patient < text && values.patient
      ? [
          [{ patient: values.patient }, fault],
          [{}, fault],
        ]
      : [[{}, fault]];
  // Where cells have slipped, those after the text may be pieces of it, which must not be shown as ids.
  const hasSlipped = cells.length > header.names.length && fault !== NOT_UTF8;
  return [[hasSlipped && Math.max(id, patient) > text ? {} : { id: values.id, patient: values.patient }, fault]];
}

export const jsonLinesNotes: NoteSource = (file, options) => rowNotes(() => objectRows(file, options), file, options);

async function* objectRows(file: NoteFile, options: NoteOptions): AsyncGenerator<NoteRow> {
  const { path } = file;
  const columns = noteColumns(options, file);
  const unseen = new Set<NoteColumn>(["text", ...namedColumns(options)]);
  // There is no header, so the first rows wait until they have shown that the file has the fields.
  const waiting: NoteRow[] = [];
  let hasObject = false;
  let shape: string | undefined;
  let positions: Partial<Record<NoteColumn, number>> = {};
  for await (const { line, value, fault } of readJsonLines(path, { keepBadLines: true })) {
    hasObject ||= !fault;
    const keys = Object.keys(value);
    if (keys.join() !== shape) {
      shape = keys.join();
      positions = matchColumns(keys, columns);
      for (const column of unseen) if (positions[column] !== undefined) unseen.delete(column);
    }
    waiting.push(fault ? { line, values: {}, fault } : toRow(line, Object.values(value), positions));
    if (unseen.size === 0) yield* waiting.splice(0);
    else if (waiting.length >= ROWS_TO_FIND_FIELDS) break;
  }
  if (unseen.size > 0 && waiting.length > 0 && !hasObject)
    throw new UnreadableError(path, waiting[0].fault ?? "", waiting[0].line);
  if (unseen.size > 0) {
    const [column] = unseen;
    const Refusal = column === "text" ? WrongContentError : UnreadableError;
    throw new Refusal(path, `found no ${column} field (looked for: ${columns[column].join(", ")}). ${COLUMN_HINT}`);
  }
}

function toRow(line: number, fields: unknown[], positions: Partial<Record<NoteColumn, number>>): NoteRow {
  const row: NoteRow = {
    line,
    values: {},
    lacksPatientColumn: positions.patient === undefined,
    fault: positions.text === undefined ? "the line has no text field" : undefined,
  };
  for (const column of ["text", "patient", "date", "id"] as const) {
    const field = fields[positions[column] ?? fields.length] ?? "";
    if (typeof field === "string") row.values[column] = field;
    // Past 2^53, different ids parse to the same number.
    else if (column !== "text" && Number.isSafeInteger(field)) row.values[column] = String(field);
    else row.fault = `the ${column} field must be a string`;
  }
  for (const [column, at = 0] of Object.entries(positions)) {
    if (column in STATUS_COLUMNS && typeof fields[at] !== "object")
      row.values[column as NoteColumn] = String(fields[at]);
  }
  return row;
}
