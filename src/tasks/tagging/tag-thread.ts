import { type IndexSetup, reopenIndex } from "../../engine/index-setup.js";
import type { Note } from "../../input/note.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import { formatTags } from "../../mapper/format-tags.js";

export interface TagFormat {
  /** JSON lines by default, or OMOP's NOTE_NLP table as CSV. */
  format?: "jsonl" | "note-nlp";
}

export async function batchTagger(mapper: Mapper, { format }: TagFormat) {
  const write = format === "note-nlp" ? (await import("./note-nlp.js")).noteNlpRows : formatTags;
  // One at a time, so that a note's mentions are garbage before the next is tagged.
  function* tagged(notes: readonly Note[]) {
    for (const note of notes) yield mapper.tag(note);
  }
  return (notes: readonly Note[]): Uint8Array => write(tagged(notes));
}

/** Readies a worker thread for `tag`. */
export async function prepare({ index, format }: TagFormat & { index: IndexSetup }) {
  return batchTagger((await reopenIndex(index)).mapper, { format });
}
