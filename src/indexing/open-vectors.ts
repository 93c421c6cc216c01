import { join } from "node:path";
import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import { chooseEmbeddingModel } from "../models/embedding/choose-embedding-model.js";
import type { EmbeddingOptions } from "../models/embedding/embedding-model.js";
import { checkLangChainClient } from "../models/network/check-langchain-client.js";
import { RefusedError } from "../platform/errors.js";
import { userCachePath } from "../platform/paths.js";
import type { Index } from "./open-index.js";
import {
  buildVectorIndex,
  type VectorBuild,
  type VectorCounts,
  type VectorProgress,
} from "./vectors/build-vector-index.js";
import { type ConceptSearch, searchVectorIndex, searchVectorStore } from "./vectors/concept-search.js";
import { openVectorIndex, type VectorIndex } from "./vectors/open-vector-index.js";
import { type VectorSelection, vectorEntries } from "./vectors/vector-entries.js";

export type EmbeddableIndex = Pick<Index, "folder" | "ontology" | "manifest">;

/** What a vector index records of how it was made. */
export interface VectorSource extends VectorSelection {
  fingerprint: string;
}

/** The starter vocabulary alone has no folder, so its vectors go in the user's cache, a set for each model. */
function vectorFolder({ folder, manifest }: EmbeddableIndex, model: string, chunkTokens?: number): string {
  const root =
    manifest.sources.length > 0 ? join(folder, "vectors") : userCachePath("vectors", encodeURIComponent(model));
  return join(root, chunkTokens ? `chunks-${chunkTokens}` : "terms");
}

export async function buildVectors(
  index: EmbeddableIndex,
  { groups, synonyms, chunkTokens, ...build }: VectorSelection & Omit<VectorBuild, "folder" | "source">,
): Promise<VectorCounts & { folder: string }> {
  const source: VectorSource = { fingerprint: index.manifest.fingerprint, groups, synonyms, chunkTokens };
  const folder = vectorFolder(index, build.model.name, chunkTokens);
  const entries = vectorEntries(index.ontology, source);
  return { folder, ...(await buildVectorIndex(entries, { ...build, folder, source: JSON.stringify(source) })) };
}

export interface VectorOptions extends EmbeddingOptions {
  /** Any LangChain store, in place of the HNSW index and `embeddingModel`. `embedOntology` fills it. */
  vectorStore?: VectorStoreInterface;
  /** Reports the building of vectors. */
  onVectorProgress?: (progress: VectorProgress) => void;
}

function embedCommand(folder: string, selection: VectorSelection, options: EmbeddingOptions): string {
  const flags = {
    index: folder,
    groups: selection.groups?.join(","),
    "chunk-tokens": selection.chunkTokens,
    "embedding-model": typeof options.embeddingModel === "string" && options.embeddingModel,
    "embedding-url": options.embeddingUrl,
  };
  const given = Object.entries(flags).flatMap(([flag, value]) => (value ? `--${flag} ${JSON.stringify(value)}` : []));
  return ["chartsift ontology embed", ...given, ...(selection.synonyms ? ["--synonyms"] : [])].join(" ");
}

/** The starter vocabulary is embedded on first use. A release may take hours, so its vectors are never built unasked. */
export async function openVectors(
  index: EmbeddableIndex,
  options: VectorOptions,
  chunkTokens?: number,
): Promise<VectorIndex> {
  const model = await chooseEmbeddingModel(options);
  const open = () => openVectorIndex(vectorFolder(index, model.name, chunkTokens), model);
  const found = await open();
  const source: Partial<VectorSource> = found ? JSON.parse(found.source) : { chunkTokens };
  if (found && source.fingerprint === index.manifest.fingerprint) return found;
  found?.close();
  if (index.manifest.sources.length === 0) {
    await buildVectors(index, { ...source, model, onProgress: options.onVectorProgress, signal: options.signal });
    const built = await open();
    if (built) return built;
  }
  const state = found ? "has changed since its vectors were built" : "has no finished vectors";
  throw new RefusedError(`The ontology index ${state}. Run: ${embedCommand(index.folder, source, options)}`);
}

export async function openConceptSearch(index: EmbeddableIndex, options: VectorOptions): Promise<ConceptSearch> {
  const { vectorStore, allowHosts } = options;
  if (!vectorStore) return searchVectorIndex(await openVectors(index, options), index.ontology);
  // A store that embeds on its own server has none.
  await checkLangChainClient(vectorStore.embeddings ?? {}, allowHosts)();
  return searchVectorStore(vectorStore, index.ontology);
}
