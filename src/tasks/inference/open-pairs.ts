import { type NoteInput, openNotes } from "../../engine/open-notes.js";
import type { TaskSettings } from "../../engine/task.js";
import { openLeftOut } from "../../input/left-out.js";
import { listNoteFiles } from "../../input/list-note-files.js";
import type { InputFailure, Note } from "../../input/note.js";
import type { InputOptions, NoteOptions } from "../../input/note-options.js";
import { watchInput } from "../../input/watch-input.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { pairNote, splitPair } from "./pair.js";
import { readPairs } from "./read-pairs.js";

const NO_HYPOTHESIS = "a note has no hypothesis; give one with `hypothesis`";

async function* pairsInFiles(paths: string[], options: InputOptions, fail: (failure: InputFailure) => void) {
  const leftOut = options.leftOut ?? (await openLeftOut(options));
  const files = listNoteFiles(paths).filter(({ format, depth }) => format !== "companion" || depth === 0);
  let count = 0;
  const onRead: NoteOptions["onRead"] = ({ share }) => options.onTotal?.({ notes: ++count / share });
  for (const { path: file, name, format } of files) {
    if (format !== "table" && format !== "json lines" && !/\.json(?:\.gz)?$/i.test(file)) {
      fail({ file, reason: NO_HYPOTHESIS });
      continue;
    }
    try {
      const rows = watchInput(readPairs(file, options), { kind: "notes", files, pathOf: () => file }, { onRead });
      for await (const row of rows) {
        const id = files.length > 1 ? `${name}:${row.id}` : row.id;
        const [patient, reason] = [row.patient || row.id, row.fault];
        if (leftOut.has(patient) || options.patients?.has(patient) === false) continue;
        if (reason) fail({ file, line: row.line, patient, reason });
        else yield { ...pairNote(id, row.premise, row.hypothesis), patient };
      }
    } catch (error) {
      if (!(error instanceof UnreadableError) || files.length === 1) throw error;
      fail({ file, line: error.line, reason: error.reason });
    }
  }
  leftOut.report();
}

/** Pairs as notes: from files of pairs, or from any notes with the one `hypothesis`. */
export function openPairs(input: NoteInput, options: NoteOptions & TaskSettings): ReturnType<typeof openNotes> {
  const { hypothesis } = options;
  if (hypothesis?.trim() === "") throw new RefusedError("`hypothesis` is empty.");
  const paths = hypothesis ? [] : input.filter((each) => typeof each === "string");
  const { notes, failures } = openNotes(hypothesis ? input : input.filter((each) => typeof each !== "string"), options);
  const fail = (failure: InputFailure): void => {
    failures.push(failure);
    options.onFailure?.(failure);
  };
  async function* read(): AsyncGenerator<Note> {
    for await (const note of notes) {
      if (hypothesis) yield { ...note, text: pairNote(note.id, note.text, hypothesis).text };
      else if (splitPair(note)) yield note;
      else fail({ file: note.id, patient: note.patient, reason: NO_HYPOTHESIS });
    }
    if (paths.length > 0) yield* pairsInFiles(paths, options, fail);
  }
  return { notes: read(), failures };
}
