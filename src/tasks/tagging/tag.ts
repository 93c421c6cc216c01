import { indexSetup } from "../../engine/index-setup.js";
import { mapBatches, type ScaleOptions } from "../../engine/map-batches.js";
import { openIndex } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import type { NoteOptions } from "../../input/note-options.js";
import { readNotes } from "../../input/read-notes.js";
import type { MapperOptions } from "../../mapper/create-mapper.js";
import { batchTagger, type TagFormat } from "./tag-thread.js";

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
      run: await batchTagger(index.mapper, { format }),
      module: new URL("./tag-thread.js", import.meta.url),
      setup: { index: indexSetup(index, options), format },
      sizeOf: (note: Note) => note.text.length,
    };
    const batches = mapBatches<Note, Uint8Array>(readNotes(notes, options), work, options);
    yield* format === "note-nlp" ? (await import("./note-nlp.js")).noteNlpTable(batches) : batches;
  } finally {
    index.close();
  }
}
