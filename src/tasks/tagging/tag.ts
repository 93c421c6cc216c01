import { mapBatches, type ScaleOptions } from "../../engine/map-work.js";
import { indexSetup } from "../../engine/open-worker.js";
import { type Index, openIndex } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import type { NoteOptions } from "../../input/note-options.js";
import { readNotes } from "../../input/open-input.js";
import type { MapperOptions } from "../../mapper/create-mapper.js";
import { formatTags } from "../../mapper/format-tags.js";

export interface TagFormat {
  /** JSON lines by default, or OMOP's NOTE_NLP table as CSV. */
  format?: "jsonl" | "note-nlp";
}

/** Tags and formats a batch of notes, on any thread. */
export async function openWork({ mapper }: Index, { format }: TagFormat) {
  const write = format === "note-nlp" ? (await import("./note-nlp.js")).noteNlpRows : formatTags;
  // One at a time, so that a note's mentions are garbage before the next is tagged.
  function* tagged(notes: readonly Note[]) {
    for (const note of notes) yield mapper.tag(note);
  }
  return (notes: readonly Note[]): Uint8Array => write(tagged(notes));
}

export interface TagOptions extends NoteOptions, ScaleOptions, TagFormat, Pick<MapperOptions, "rules" | "groups"> {
  /** Files and folders of notes. */
  notes: readonly string[];
  /** The index's folder. */
  index?: string;
}

/** Tags every note, and yields their lines as UTF-8 in input order, some whole lines at a time. */
export async function* tag(options: TagOptions): AsyncGenerator<Uint8Array> {
  const { notes, rules, groups, format } = options;
  const index = await openIndex(options.index, { rules, groups });
  try {
    const work = {
      run: await openWork(index, { format }),
      module: import.meta.url,
      index: indexSetup(index, options),
      settings: { format },
    };
    const batches = mapBatches<Note, Uint8Array>(readNotes(notes, options), work, options);
    yield* format === "note-nlp" ? (await import("./note-nlp.js")).noteNlpTable(batches) : batches;
  } finally {
    index.close();
  }
}
