import { NOT_UTF8, UnreadableError } from "../../platform/errors.js";
import { readText } from "../../platform/files/read-text.js";
import { matchColumns } from "../../platform/tables/find-header.js";
import { DATE_FAULTS, DateColumn, readNoteDate } from "../dates/read-note-date.js";
import type { NoteFile } from "../list-note-files.js";
import { noteColumns } from "../note-columns.js";
import { type NoteSource, patientOfFile, type SourcedNote, type SourceOptions } from "../note-options.js";

// Notes hold shorter rules of asterisks too, so one of those separates only where a record's date follows.
const SEPARATOR = /\*{100,}|^\*{3,99}(?=\s*[\r\n][ \t]*record date[ \t]*:)/im;

/** The records of a longitudinal file: exactly the text between separators, leaving out pieces that are blank. */
export function splitRecords(text: string): string[] {
  const pieces = text.includes("***") ? text.split(SEPARATOR) : [text];
  return pieces.filter((piece) => /\S/.test(piece));
}

/** What follows the first "Record date:" on its line. */
function recordDate(text: string): string | undefined {
  return /^[ \t\ufeff]*record date[ \t]*:[ \t]*(\S.*)/im.exec(text)?.[1];
}

/** One patient's records as the notes NAME-1, NAME-2 and so on. */
export function* recordNotes(records: string[], file: NoteFile, options: SourceOptions): Generator<SourcedNote> {
  if (records.length === 0) throw new UnreadableError(file.path, "there is no text in it");
  const patient = patientOfFile(file, options) ?? file.name;
  const dates = new DateColumn(options.dateOrder);
  const written = records.map(recordDate);
  // Any record's date may settle the order of day and month for those before it.
  const isMixed = written
    .map((date) => date && dates.read(date))
    .some((reading) => reading && "fault" in reading && reading.fault === "mixed");
  if (isMixed) throw new UnreadableError(file.path, DATE_FAULTS.mixed);
  for (const [at, text] of records.entries()) {
    const reading = written[at] ? dates.read(written[at]) : { date: undefined };
    if ("fault" in reading) {
      options.onFailure({ file: file.path, patient, reason: `record ${at + 1}: ${DATE_FAULTS[reading.fault]}` });
    } else {
      const note = { id: `${file.name}-${at + 1}`, patient, date: reading.date, text };
      // The n2c2 corpus is American.
      const hasDayFirstDate = dates.isDayFirst ?? (file.format === "xml" ? false : undefined);
      yield { note, file, isOwnPatient: false, hasDayFirstDate };
    }
  }
}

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
