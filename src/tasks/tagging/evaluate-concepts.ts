import { idsInSplit, type Split } from "../../evaluation/split.js";
import { openIndex } from "../../indexing/open-index.js";
import { RefusedError } from "../../platform/refused-error.js";
import { readPubtator } from "./read-pubtator.js";
import { type ConceptScores, scoreConcepts } from "./score-concepts.js";

export interface EvaluateConceptsOptions {
  /** A PubTator file, or a folder of them. */
  gold: string;
  split?: Split;
  /** The folder of an index that holds MeSH. */
  index?: string;
  /** Called as each document is tagged. */
  onProgress?: (done: number, total: number) => void;
}

/** Tags a PubTator corpus and scores the MeSH ids found in each document. */
export async function evaluateConcepts({
  gold,
  split = "all",
  index,
  onProgress,
}: EvaluateConceptsOptions): Promise<ConceptScores> {
  const documents = readPubtator(gold);
  const chosen = idsInSplit(
    documents.map(({ id }) => id),
    split,
  );
  const opened = await openIndex(index);
  try {
    if (!opened.manifest.sources.some(({ vocabularies }) => vocabularies.includes("MESH"))) {
      throw new RefusedError("The gold holds MeSH ids and this index has none. Load MeSH with `ontology load` first.");
    }
    return scoreConcepts(
      documents.filter(({ id }) => chosen.has(id)),
      opened,
      onProgress,
    );
  } finally {
    opened.close();
  }
}
