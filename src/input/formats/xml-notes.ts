import type { NoteSource } from "../note-source.js";
import { readN2c2File } from "./read-n2c2-file.js";
import { recordNotes } from "./record-notes.js";
import { splitRecords } from "./split-records.js";

export const xmlNotes: NoteSource = (file, options) =>
  recordNotes(splitRecords(readN2c2File(file.path).text ?? ""), file, options);
