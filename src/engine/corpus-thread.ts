import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import { packTags } from "../mapper/stored-tags.js";
import { type IndexSetup, reopenIndex } from "./index-setup.js";

export type KeyedNote = Note & { key: number };

export function packBatch({ mapper, ontology }: Index) {
  return (notes: readonly KeyedNote[]) =>
    notes.map((note) => ({ key: note.key, packed: packTags(mapper.tag(note), ontology) }));
}

/** Readies a worker thread for tagging a corpus. */
export async function prepare(setup: { index: IndexSetup }) {
  return packBatch(await reopenIndex(setup.index));
}
