import type { Index } from "../../indexing/open-index.js";
import { openConceptSearch, openVectors, type VectorOptions } from "../../indexing/open-vectors.js";
import type { ConceptSearch } from "../../indexing/vectors/concept-search.js";
import type { VectorIndex } from "../../indexing/vectors/vector-index.js";
import { type Mention, mayMean } from "../../mapper/mention.js";
import type { Concept } from "../../ontology/concept.js";
import { append } from "../../platform/collections.js";
import { RefusedError } from "../../platform/errors.js";
import type { Passage } from "./passage.js";
import type { PromptSettings } from "./prompt-settings.js";

export interface Hints {
  kind: "concepts" | "rag";
  text: string;
}

/** What a prompt is told beside the passage. The compared methods differ in this and nothing else. */
export type Knowledge = (passage: Passage, signal?: AbortSignal) => Promise<Hints>;

/** Organic Chemical, Pharmacologic Substance and Antibiotic. */
const MEDICATION_TYPES = ["T109", "T121", "T195"];

/** By the UMLS types where they are all that is known, and else by the source's own drug group. */
function isMedication({ group, types }: Concept): boolean {
  const saysSo = (type: string) => MEDICATION_TYPES.includes(type) || !/^T\d{3}$/.test(type);
  return group === "drug" && (types.length === 0 || types.some(saysSo));
}

function mentionsIn({ tagged, stretches }: Passage): (Mention & { text: string })[] {
  return tagged.mentions
    .filter(({ start, end, nested }) => !nested && stretches.some((shown) => start >= shown.start && end <= shown.end))
    .map((mention) => ({ ...mention, text: tagged.note.text.slice(mention.start, mention.end).replace(/\s+/g, " ") }));
}

/** The wanted concepts that the mapper found, as the note writes them. Shown other names, a model answers with those. */
export function mappedTerms(isWanted: (concept: Concept) => boolean): Knowledge {
  return async (passage) => {
    const wanted = mentionsIn(passage).filter((mention) => mayMean(mention, isWanted));
    return { kind: "concepts", text: [...new Set(wanted.map(({ text }) => text))].join("; ") };
  };
}

export const mappedConcepts = mappedTerms(isMedication);

/** The `depth` entries nearest to the passage's drugs, sentences and other concepts, which take turns in that order. */
function nearestEntries(search: ConceptSearch, depth: number): Knowledge {
  return async (passage, signal) => {
    const mentions = mentionsIn(passage);
    const queries = new Set([
      ...mentions.filter(({ concept }) => concept?.group === "drug").map(({ text }) => text),
      ...passage.pieces.map(({ start, end }) => passage.tagged.note.text.slice(start, end)),
      ...mentions.map(({ text }) => text),
    ]);
    const lists = await search.nearestConcepts([...queries], depth, signal);
    const chosen = new Map<Concept, string>();
    for (let rank = 0; rank < depth; rank++) {
      for (const near of lists.map((list) => list[rank])) {
        if (near && chosen.size < depth && !chosen.has(near.concept)) chosen.set(near.concept, near.term);
      }
    }
    const groups = new Map<string, string[]>();
    for (const [concept, term] of chosen) append(groups, concept.group, term);
    return { kind: "rag", text: Array.from(groups, ([group, terms]) => `\n${group}: ${terms.join("; ")}`).join("") };
  };
}

/** As in Bhattarai et al. 2024: the `depth` chunks of the concept file that are nearest to the whole passage. */
function nearestChunks(chunks: VectorIndex, depth: number): Knowledge {
  return async ({ text }, signal) => {
    const [vector] = await chunks.embed([text], signal);
    const nearest = chunks.nearest(vector, depth).map((chunk) => `\n${chunk.text}`);
    return { kind: "rag", text: nearest.join("") };
  };
}

/** The hints that the settings call for, and the name of their embedding model. */
export async function openKnowledge(
  index: Index,
  { knowledge, rag, ragDepth, ragChunkTokens }: PromptSettings,
  options: VectorOptions,
): Promise<{ hints?: Knowledge; model?: string; close?(): void }> {
  if (knowledge !== "rag") return { hints: knowledge === "concepts" ? mappedConcepts : undefined };
  if (rag === "entries") {
    const search = await openConceptSearch(index, options);
    return { ...search, hints: nearestEntries(search, ragDepth) };
  }
  if (options.vectorStore) throw new RefusedError("A LangChain store holds terms, not chunks.");
  const chunks = await openVectors(index, options, ragChunkTokens);
  return { ...chunks, hints: nearestChunks(chunks, ragDepth) };
}
