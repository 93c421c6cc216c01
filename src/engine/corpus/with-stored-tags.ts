import type { Index } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import { unpackTags } from "../../mapper/stored-tags.js";

export interface StoredNote extends Note {
  tags?: Uint8Array;
}

/** The index's mapper, which takes a note's tags from the note where a corpus has put them there. */
export function withStoredTags({ mapper, ontology }: Index): Mapper {
  return {
    ...mapper,
    tag(note: StoredNote, ownTerms) {
      if (!note.tags) return mapper.tag(note, ownTerms);
      const tagged = unpackTags(note, note.tags, ontology);
      if (ownTerms) mapper.addOwnTerms(tagged, ownTerms);
      return tagged;
    },
  };
}
