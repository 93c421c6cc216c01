import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import type { VectorEntry } from "./vector-database.js";

const DOCUMENTS_PER_CALL = 512;

/** Adds a document for each term, with its concept's id as `metadata.concept`, and counts them. */
export async function fillVectorStore(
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
