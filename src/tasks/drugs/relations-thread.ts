import { type IndexSetup, reopenIndex } from "../../engine/index-setup.js";
import type { Index } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import { describeReading } from "./describe-reading.js";
import { createRulesReader } from "./rules/create-rules-reader.js";

export function extractBatch({ mapper, ontology }: Index) {
  const readByRules = createRulesReader(ontology);
  return (notes: readonly Note[]) =>
    notes.map((note) => {
      const tagged = mapper.tag(note);
      return describeReading(readByRules(tagged), tagged, ontology);
    });
}

/** Readies a worker thread for extracting relations by rules. */
export async function prepare(setup: { index: IndexSetup }) {
  return extractBatch(await reopenIndex(setup.index));
}
