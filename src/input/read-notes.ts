import type { Note } from "./note.js";
import type { NoteOptions } from "./note-options.js";
import { openInput } from "./open-input.js";

/** Streams the notes in files and folders, in the order that they are found. */
export async function* readNotes(paths: readonly string[], options: NoteOptions = {}): AsyncGenerator<Note> {
  const { notes, finish } = await openInput(paths, options);
  for await (const { note } of notes) yield note;
  finish();
}
