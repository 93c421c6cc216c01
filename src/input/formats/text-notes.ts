import { NOT_UTF8, UnreadableError } from "../../platform/errors.js";
import { readText } from "../../platform/files/read-text.js";
import { matchColumns } from "../../platform/tables/match-columns.js";
import { DATE_FAULTS, DateColumn, readNoteDate } from "../dates/read-note-date.js";
import type { NoteFile } from "../list-note-files.js";
import { noteColumns } from "../note-columns.js";
import { type NoteSource, patientOfFile, type SourceOptions } from "../note-source.js";
import { recordDate, recordNotes, splitRecords } from "./record-notes.js";

// The first 600 characters, and the rest of that line.
const HEAD = /^[\s\S]{0,600}.*/;
const DATE_LINE =
  /^[ \t\ufeff]*(?:(?:note|service|visit|encounter) date|date of (?:note|service|visit|encounter)|date|dos)[ \t]*:[ \t]*(\S.*)/im;
const DATE_IN_NAME = /(?<!\d)\d{4}-\d\d-\d\d(?!\d)(?=[^/]*$)/;

export const textNotes: NoteSource = (file, options) => {
  const text = readText(file.path);
  // UTF-16 without a byte order mark is valid UTF-8, with a zero beside each letter.
  if (text.slice(0, 4).includes("\0")) throw new UnreadableError(file.path, NOT_UTF8);
  if (startsLikeTable(text, options)) {
    throw new UnreadableError(file.path, "this looks like a table of notes; end its name with .csv or .tsv");
  }
  const records = splitRecords(text);
  if (records.length > 0 && records[0] !== text && records.some(recordDate)) return recordNotes(records, file, options);
  const patient = patientOfFile(file, options) ?? file.name;
  const dates = new DateColumn(options.dateOrder);
  const note = { id: file.name, patient, date: findDate(text, file, dates, options), text };
  return [{ note, file, isOwnPatient: !options.patientFolders, hasDayFirstDate: dates.isDayFirst }];
};

/** Read as one note, a table would make one patient of many. */
function startsLikeTable(text: string, options: SourceOptions): boolean {
  const names = /^[^\r\n:.]{1,1000}(?=[\r\n])/.exec(text)?.[0].split(/[\t,;|]/) ?? [];
  if (names.length < 2) return false;
  const found = matchColumns(names, noteColumns(options));
  return found.text !== undefined && (found.id ?? found.patient) !== undefined;
}

function findDate(text: string, file: NoteFile, dates: DateColumn, { onWarning }: SourceOptions): string | undefined {
  const head = HEAD.exec(text)?.[0] ?? "";
  const written = recordDate(head) ?? DATE_LINE.exec(head)?.[1];
  const reading = written ? dates.read(written) : undefined;
  if (reading && "date" in reading) return reading.date;
  const inName = readNoteDate(DATE_IN_NAME.exec(file.name)?.[0] ?? "");
  if (typeof inName === "string") return inName;
  if (reading) onWarning?.(`${file.path} is left undated: ${DATE_FAULTS[reading.fault]}`);
  return undefined;
}
