import { withChosenIndex } from "../../engine/choose-index.js";
import { type Counts, type PrecisionRecall, precisionRecall } from "../../evaluation/precision-recall.js";
import { inSplit, type Split } from "../../evaluation/split.js";
import type { Index } from "../../indexing/open-index.js";
import { codesOf } from "../../mapper/mention.js";
import { RefusedError } from "../../platform/errors.js";
import {
  type AnnotatedDocument,
  CONCEPT_TYPES,
  type ConceptType,
  meshType,
  readPubtator,
  type TypedConcept,
} from "./read-pubtator.js";

interface ConceptMiss extends TypedConcept {
  document: string;
  error: "missed" | "spurious";
}

export interface ConceptScores {
  documents: number;
  /** For each type that the gold has. */
  types: ({ type: ConceptType } & Counts & PrecisionRecall)[];
  misses: ConceptMiss[];
}

function tagDocument({ ontology, mapper }: Index, { id, text }: AnnotatedDocument): TypedConcept[] {
  return mapper.tag({ id, patient: id, text }).mentions.flatMap((mention) =>
    codesOf(mention).flatMap((code) => {
      const concept = code.startsWith("MESH:") ? ontology.conceptById(code) : undefined;
      const type = concept && meshType(concept);
      return type ? { type, id: code, text: text.slice(mention.start, mention.end) } : [];
    }),
  );
}

function byId(concepts: readonly TypedConcept[], type: ConceptType): Map<string, TypedConcept> {
  return new Map(concepts.filter((concept) => concept.type === type).map((concept) => [concept.id, concept]));
}

/** Micro-averaged over the distinct ids of each document, as BioCreative V scores normalisation. */
function scoreConcepts(
  documents: readonly AnnotatedDocument[],
  index: Index,
  onProgress?: (done: number, total: number) => void,
): ConceptScores {
  const misses: ConceptMiss[] = [];
  const tallies = CONCEPT_TYPES.filter((type) => documents.some(({ concepts }) => byId(concepts, type).size > 0)).map(
    (type) => ({ type, truePositives: 0, falsePositives: 0, falseNegatives: 0 }),
  );
  for (const [at, document] of documents.entries()) {
    const tagged = tagDocument(index, document);
    onProgress?.(at + 1, documents.length);
    for (const tally of tallies) {
      const gold = byId(document.concepts, tally.type);
      const found = byId(tagged, tally.type);
      const missed = [...gold.values()].filter(({ id }) => !found.has(id));
      const spurious = [...found.values()].filter(({ id }) => !gold.has(id));
      tally.truePositives += gold.size - missed.length;
      tally.falseNegatives += missed.length;
      tally.falsePositives += spurious.length;
      for (const concept of missed) misses.push({ document: document.id, error: "missed", ...concept });
      for (const concept of spurious) misses.push({ document: document.id, error: "spurious", ...concept });
    }
  }
  return {
    documents: documents.length,
    types: tallies.map((tally) => ({ ...tally, ...precisionRecall(tally) })),
    misses,
  };
}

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
export async function evaluateConcepts({ gold, split = "all", index, onProgress }: EvaluateConceptsOptions) {
  const documents = inSplit(readPubtator(gold), ({ id }) => id, split);
  return withChosenIndex([], { index }, async (opened) => {
    if (!opened.manifest.sources.some(({ vocabularies }) => vocabularies.includes("MESH")))
      throw new RefusedError("The gold holds MeSH ids and this index has none. Load MeSH with `ontology load` first.");
    return scoreConcepts(documents, opened, onProgress);
  });
}
