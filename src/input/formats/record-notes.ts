import { UnreadableError } from "../../platform/errors.js";
import { DATE_FAULTS, DateColumn } from "../dates/read-note-date.js";
import type { NoteFile } from "../list-note-files.js";
import { patientOfFile, type SourcedNote, type SourceOptions } from "../note-source.js";

// Notes hold shorter rules of asterisks too, so one of those separates only where a record's date follows.
const SEPARATOR = /\*{100,}|^\*{3,99}(?=\s*[\r\n][ \t]*record date[ \t]*:)/im;

/** The records of a longitudinal file: exactly the text between separators, leaving out pieces that are blank. */
export function splitRecords(text: string): string[] {
  const pieces = text.includes("***") ? text.split(SEPARATOR) : [text];
  return pieces.filter((piece) => /\S/.test(piece));
}

/** What follows the first "Record date:" on its line. */
export function recordDate(text: string): string | undefined {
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
