import { resolve } from "node:path";
import { placeInFile, RefusedError } from "../platform/errors.js";
import { withDateOrder } from "./dates/with-date-order.js";
import type { Export } from "./exports/open-export.js";
import { openLeftOut } from "./left-out.js";
import { holdsManyPatients, listNoteFiles, type NoteFile } from "./list-note-files.js";
import type { InputFailure } from "./note.js";
import type { InputOptions } from "./note-options.js";
import type { SourcedNote, SourceOptions } from "./note-source.js";
import { readSourcedNotes } from "./read-sourced-notes.js";
import { watchInput } from "./watch-input.js";
import type { Withdrawal } from "./withdrawn.js";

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
    if (reported.size < reported.add(`${patient} ${message}`).size) given.onFailure(failure);
  };
  const withdrawals: Withdrawal[] = [];
  const onWithdrawal = (withdrawal: Withdrawal): void => {
    withdrawals.push(withdrawal);
    given.onWithdrawal?.(withdrawal);
  };
  const options = { ...given, hasOptedOut, onFailure, onWithdrawal };

  const taken = new Set(listPath === undefined ? [] : [resolve(listPath)]);
  const isNew = ({ path }: NoteFile) => taken.size < taken.add(resolve(path)).size;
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
