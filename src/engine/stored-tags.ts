import type { Index, IndexOptions } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import type { Mapper } from "../mapper/create-mapper.js";
import { packTags, unpackTags } from "../mapper/stored-tags.js";
import { mapItems, type ScaleOptions } from "./map-work.js";
import { indexSetup } from "./open-worker.js";
import type { RunOptions } from "./run.js";
import type { Item } from "./task.js";

export interface StoredNote extends Note {
  /** Not `tags`, which a caller's own notes may well have. */
  packedTags?: Uint8Array;
}

/** The index's mapper, which takes a note's tags from the note where a corpus or a worker has put them there. */
export function withStoredTags({ mapper, ontology }: Index): Mapper {
  return {
    ...mapper,
    tag(note: StoredNote, ownTerms) {
      if (!note.packedTags) return mapper.tag(note, ownTerms);
      const tagged = unpackTags(note, note.packedTags, ontology);
      if (ownTerms) mapper.addOwnTerms(tagged, ownTerms);
      return tagged;
    },
  };
}

/** What "last week" means in a patient's undated note depends on the run's "now", so that note is left for the run. */
const notesToTag = (item: Item): StoredNote[] =>
  "text" in item ? [item] : item.notes.filter((note: StoredNote) => note.date && !note.packedTags);

export function openWork({ mapper, ontology }: Index) {
  return (items: readonly Item[]) =>
    items.map((item) => notesToTag(item).map((note) => packTags(mapper.tag(note), ontology)));
}

/** Has threads or a queue's workers tag the items' notes, and gives copies of the items that carry those tags. */
export async function* tagAhead<Given extends Item>(
  items: AsyncIterable<Given>,
  index: Index,
  options: ScaleOptions & IndexOptions & Pick<RunOptions, "onProgress">,
): AsyncGenerator<Given> {
  const waiting = new Map<number, Given>();
  let [sent, taken] = [0, 0];
  async function* copies(): AsyncGenerator<Given> {
    for await (const item of items) {
      const copy = "text" in item ? { ...item } : { ...item, notes: item.notes.map((note) => ({ ...note })) };
      waiting.set(sent++, copy);
      yield copy;
    }
  }
  const work = { module: import.meta.url, index: indexSetup(index, options), run: openWork(index) };
  for await (const tags of mapItems(copies(), work, options)) {
    const item = waiting.get(taken) as Given;
    waiting.delete(taken++);
    for (const [at, note] of notesToTag(item).entries()) note.packedTags = tags[at];
    yield item;
  }
}
