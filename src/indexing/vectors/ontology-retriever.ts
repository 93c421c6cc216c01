import { Document } from "@langchain/core/documents";
import { BaseRetriever } from "@langchain/core/retrievers";
import type { RunnableConfig } from "@langchain/core/runnables";
import type { ConceptSearch } from "./concept-search.js";

/** The ontology as a LangChain retriever: a document a concept, with its name as the content. */
export class OntologyRetriever extends BaseRetriever {
  lc_namespace = ["chartsift"];

  constructor(
    private readonly search: ConceptSearch,
    private readonly limit: number,
  ) {
    super();
  }

  /** The inherited `invoke` would hand the query, which may be note text, to tracers and the verbose log. */
  override async invoke(query: string, config?: RunnableConfig): Promise<Document[]> {
    const [nearest] = await this.search.nearestConcepts([query], this.limit, config?.signal);
    return nearest.map(({ concept: { id, name, group, codes }, term, similarity }) => {
      return new Document({ id, pageContent: name, metadata: { concept: id, group, codes, term, similarity } });
    });
  }

  override _getRelevantDocuments(query: string): Promise<Document[]> {
    return this.invoke(query);
  }

  close(): void {
    this.search.close();
  }
}
