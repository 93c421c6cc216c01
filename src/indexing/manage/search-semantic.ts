import { checkCount, RefusedError } from "../../platform/errors.js";
import { openOntology } from "../open-ontology.js";
import { openConceptSearch, type VectorOptions } from "../open-vectors.js";
import type { ConceptSearch, NearConcept } from "../vectors/concept-search.js";
import type { OntologyRetriever } from "../vectors/ontology-retriever.js";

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
