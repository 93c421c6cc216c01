import type { InputFailure, Note } from "../input/note.js";
import type { InputOptions, NoteOptions } from "../input/note-options.js";
import { readPatients } from "../input/read-patients.js";

/** Files and folders of notes, or the notes themselves with each patient's together and oldest first. */
export type NoteInput = readonly (string | Note)[];

/** `failures` fills as the notes are read. */
export function openNotes(input: NoteInput, options: InputOptions) {
  const failures: InputFailure[] = [];
  const onFailure = (failure: InputFailure): void => {
    failures.push(failure);
    options.onFailure?.(failure);
  };
  async function* read(): AsyncGenerator<Note> {
    const given = input
      .filter((each) => typeof each !== "string")
      .filter(({ patient }) => !options.leftOut?.has(patient));
    options.onTotal?.({ notes: given.length });
    yield* given;
    const paths = input.filter((each) => typeof each === "string");
    if (paths.length === 0) return;
    const onTotal: NoteOptions["onTotal"] = ({ notes }) => options.onTotal?.({ notes: given.length + notes });
    for await (const { notes } of readPatients(paths, { ...options, onFailure, onTotal })) yield* notes;
  }
  return { notes: read(), failures };
}
