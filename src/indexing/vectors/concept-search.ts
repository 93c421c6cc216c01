import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import type { Concept } from "../../ontology/concept.js";
import type { Store } from "../../ontology/store/store.js";
import { RefusedError } from "../../platform/errors.js";
import type { VectorIndex } from "./vector-index.js";

export interface NearConcept {
  concept: Concept;
  /** The one of its terms that is nearest. */
  term: string;
  /** The cosine. Absent for a LangChain store, as each scores in its own way. */
  similarity?: number;
}

export interface ConceptSearch {
  /** The embedding model, or the kind of LangChain store. */
  model: string;
  /** For each query, `count` different concepts, nearest first. */
  nearestConcepts(queries: readonly string[], count: number, signal?: AbortSignal): Promise<NearConcept[][]>;
  close(): void;
}

type NearTerms = (count: number) => Promise<{ text: string; key: string; similarity?: number }[]>;

/** A concept has several terms, so the search widens until it has met enough concepts. */
async function distinctConcepts(nearTerms: NearTerms, count: number, ontology: Store): Promise<NearConcept[]> {
  for (let asked = count * 2; ; asked *= 2) {
    const terms = await nearTerms(asked);
    const found = new Map<Concept, NearConcept>();
    for (const { text, key, similarity } of terms) {
      const concept = ontology.conceptById(key);
      // Since it was embedded, the starter may have dropped the term or moved it to another concept.
      if (concept && !found.has(concept) && ontology.hasTerm(key, text))
        found.set(concept, { concept, term: text, similarity });
      if (found.size === count) break;
    }
    if (found.size === count || terms.length < asked) return [...found.values()];
  }
}

export function searchVectorIndex(index: VectorIndex, ontology: Store): ConceptSearch {
  return {
    async nearestConcepts(queries, count, signal) {
      const vectors = await index.embed(queries, signal);
      return Promise.all(
        vectors.map((vector) => distinctConcepts(async (asked) => index.nearest(vector, asked), count, ontology)),
      );
    },
    model: index.model,
    close: index.close,
  };
}

/** The store is asked directly: its retriever would show the query to LangChain's tracing. */
export function searchVectorStore(store: VectorStoreInterface, ontology: Store): ConceptSearch {
  const nearTerms = (query: string) => async (count: number) => {
    const documents = await store.similaritySearch(query, count);
    if (documents.length === 0) throw new RefusedError("The vector store is empty. Fill it with embedOntology first.");
    const terms = documents.map(({ pageContent, metadata }) => ({ text: pageContent, key: String(metadata.concept) }));
    if (terms.every(({ key }) => key.startsWith("STARTER:") || ontology.conceptById(key))) return terms;
    throw new RefusedError("The vector store holds an entry that is no concept of this index. Fill an empty one anew.");
  };
  return {
    async nearestConcepts(queries, count, signal) {
      const results: NearConcept[][] = [];
      for (const query of queries) {
        signal?.throwIfAborted();
        results.push(await distinctConcepts(nearTerms(query), count, ontology));
      }
      return results;
    },
    model: `LangChain ${store._vectorstoreType()} store`,
    close() {},
  };
}
