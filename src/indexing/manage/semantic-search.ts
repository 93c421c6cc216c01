import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import { chooseEmbeddingModel } from "../../models/embedding/choose-embedding-model.js";
import { checkGroups } from "../../ontology/concept.js";
import { checkCount, RefusedError } from "../../platform/errors.js";
import { openOntology } from "../open-ontology.js";
import { buildVectors, openConceptSearch, type VectorOptions } from "../open-vectors.js";
import type { VectorCounts } from "../vectors/build-vector-index.js";
import type { ConceptSearch, NearConcept } from "../vectors/concept-search.js";
import type { OntologyRetriever } from "../vectors/ontology-retriever.js";
import { type VectorSelection, vectorEntries } from "../vectors/vector-entries.js";
import type { VectorEntry } from "../vectors/vector-index.js";

export interface EmbedOptions extends VectorOptions, VectorSelection {
  index?: string;
  /** Discards the vectors that are there, whatever model made them. */
  replace?: boolean;
}

/** `model` and `folder` are absent for a LangChain store. */
export type EmbedSummary = VectorCounts & { model?: string; folder?: string };

/** Builds the vector index over the ontology's terms, or adds them to a LangChain store. */
export async function embedOntology(options: EmbedOptions = {}): Promise<EmbedSummary> {
  const { vectorStore, chunkTokens, onVectorProgress: onProgress, signal } = options;
  if (vectorStore && chunkTokens) throw new RefusedError("A LangChain store holds terms, not chunks.");
  checkCount("chunkTokens", chunkTokens);
  checkGroups(options.groups);
  const { folder, store: ontology, manifest } = await openOntology(options.index);
  try {
    if (vectorStore) {
      const entries = await fillVectorStore(vectorStore, vectorEntries(ontology, options), signal);
      return { entries, embedded: entries };
    }
    const model = await chooseEmbeddingModel(options);
    const built = await buildVectors({ folder, ontology, manifest }, { ...options, model, onProgress });
    return { ...built, model: model.name };
  } finally {
    ontology.close();
  }
}

const DOCUMENTS_PER_CALL = 512;

/** Adds a document for each term, with its concept's id as `metadata.concept`, and counts them. */
async function fillVectorStore(
  store: VectorStoreInterface,
  entries: Iterable<VectorEntry>,
  signal?: AbortSignal,
): Promise<number> {
  const documents = Array.from(entries, ({ text, key }) => ({ pageContent: text, metadata: { concept: key } }));
  for (let first = 0; first < documents.length; first += DOCUMENTS_PER_CALL) {
    signal?.throwIfAborted();
    await store.addDocuments(documents.slice(first, first + DOCUMENTS_PER_CALL));
  }
  return documents.length;
}

export interface SemanticOptions extends VectorOptions {
  index?: string;
  /** The number of concepts for a query: 10 unless given. */
  limit?: number;
}

async function openSearch({ limit = 10, ...options }: SemanticOptions): Promise<[ConceptSearch, number]> {
  checkCount("limit", limit);
  const { folder, store: ontology, manifest } = await openOntology(options.index);
  try {
    const search = await openConceptSearch({ folder, ontology, manifest }, options);
    const close = () => {
      search.close();
      ontology.close();
    };
    return [{ ...search, close }, limit];
  } catch (error) {
    ontology.close();
    throw error;
  }
}

/** The concepts nearest to `text` in meaning. For many queries, keep one `createOntologyRetriever` open. */
export async function searchSemantic(text: string, options: SemanticOptions = {}): Promise<NearConcept[]> {
  if (!text.trim()) throw new RefusedError("There is nothing to search for.");
  const [search, limit] = await openSearch(options);
  try {
    return (await search.nearestConcepts([text], limit, options.signal))[0];
  } finally {
    search.close();
  }
}

/** The ontology as a LangChain retriever. Close it when done. */
export async function createOntologyRetriever(options: SemanticOptions = {}): Promise<OntologyRetriever> {
  const { OntologyRetriever } = await import("../vectors/ontology-retriever.js");
  return new OntologyRetriever(...(await openSearch(options)));
}
