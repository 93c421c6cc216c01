import { type Counts, type PrecisionRecall, precisionRecall } from "../../evaluation/precision-recall.js";
import { codesOf } from "../../mapper/codes-of.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import type { Ontology } from "../../ontology/ontology.js";
import { CONCEPT_TYPES, type ConceptType, meshType } from "./mesh-type.js";
import type { AnnotatedDocument, TypedConcept } from "./read-pubtator.js";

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

interface Tagger {
  ontology: Ontology;
  mapper: Mapper;
}

function tagDocument({ ontology, mapper }: Tagger, { id, text }: AnnotatedDocument): TypedConcept[] {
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
export function scoreConcepts(
  documents: readonly AnnotatedDocument[],
  tagger: Tagger,
  onProgress?: (done: number, total: number) => void,
): ConceptScores {
  const misses: ConceptMiss[] = [];
  const tallies = CONCEPT_TYPES.filter((type) => documents.some(({ concepts }) => byId(concepts, type).size > 0)).map(
    (type) => ({ type, truePositives: 0, falsePositives: 0, falseNegatives: 0 }),
  );
  for (const [at, document] of documents.entries()) {
    const tagged = tagDocument(tagger, document);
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
