import { statSync } from "node:fs";
import { join } from "node:path";
import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import { chooseEmbeddingModel } from "../models/embedding/choose-embedding-model.js";
import type { EmbeddingOptions } from "../models/embedding/embedding-model.js";
import { checkLangChainClient } from "../models/network/guard-forwarding.js";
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
import { currentLines, type VectorSelection, vectorEntries } from "./vectors/vector-entries.js";
import { DATABASE_FILE, type NearEntry, openVectorIndex, type VectorIndex } from "./vectors/vector-index.js";

export type EmbeddableIndex = Pick<Index, "folder" | "ontology" | "manifest">;

/** What a vector index records of how it was made. */
export interface VectorSource extends VectorSelection {
  fingerprint: string;
  /** The loaded sources' files. 0.2.0 did not record them. */
  files?: string;
}

/** The starter vocabulary alone has no folder, so its vectors go in the user's cache, a set for each model. */
function vectorFolder({ folder, manifest }: EmbeddableIndex, model: string, chunkTokens?: number): string {
  const root =
    manifest.sources.length > 0 ? join(folder, "vectors") : userCachePath("vectors", encodeURIComponent(model));
  return join(root, chunkTokens ? `chunks-${chunkTokens}` : "terms");
}

const filesOf = ({ manifest }: EmbeddableIndex): string => manifest.sources.map(({ file }) => file).join();

/** Whether nothing has been loaded since the vectors in `folder` were built. */
function hasSameSources(index: EmbeddableIndex, folder: string, { files }: Partial<VectorSource>): boolean {
  if (files !== undefined) return files === filesOf(index);
  const { mtimeMs } = statSync(join(folder, DATABASE_FILE));
  return index.manifest.sources.every(({ loadedAt }) => Date.parse(loadedAt) <= mtimeMs);
}

export async function buildVectors(
  index: EmbeddableIndex,
  { groups, synonyms, chunkTokens, ...build }: VectorSelection & Omit<VectorBuild, "folder" | "source">,
): Promise<VectorCounts & { folder: string }> {
  const source: VectorSource = {
    fingerprint: index.manifest.fingerprint,
    files: filesOf(index),
    groups,
    synonyms,
    chunkTokens,
  };
  const folder = vectorFolder(index, build.model.name, chunkTokens);
  const entries = vectorEntries(index.ontology, source);
  return { folder, ...(await buildVectorIndex(entries, { ...build, folder, source: JSON.stringify(source) })) };
}

export interface VectorOptions extends EmbeddingOptions {
  /** Any LangChain store, in place of the HNSW index and `embeddingModel`. `embedOntology` fills it. */
  vectorStore?: VectorStoreInterface;
  /** Reports the building of vectors. */
  onVectorProgress?: (progress: VectorProgress) => void;
  onWarning?: (message: string) => void;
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

/**
 * The starter vocabulary is embedded on first use. A release may take hours, so its vectors are never built unasked,
 * and go on serving after the starter has changed.
 */
export async function openVectors(
  index: EmbeddableIndex,
  options: VectorOptions,
  chunkTokens?: number,
): Promise<VectorIndex> {
  const model = await chooseEmbeddingModel(options);
  const folder = vectorFolder(index, model.name, chunkTokens);
  const open = () => openVectorIndex(folder, model);
  const found = await open();
  const source: Partial<VectorSource> = found ? JSON.parse(found.source) : { chunkTokens };
  if (found && source.fingerprint === index.manifest.fingerprint) return found;
  const command = embedCommand(index.folder, source, options);
  const isStarterAlone = index.manifest.sources.length === 0;
  if (found && !isStarterAlone && hasSameSources(index, folder, source)) {
    options.onWarning?.(
      `the vectors lack any terms that the starter vocabulary has gained. To add them, run: ${command}`,
    );
    const current = (chunk: NearEntry) => ({ ...chunk, text: currentLines(index.ontology, chunk.text) });
    return chunkTokens ? { ...found, nearest: (vector, count) => found.nearest(vector, count).map(current) } : found;
  }
  found?.close();
  if (isStarterAlone) {
    await buildVectors(index, { ...source, model, onProgress: options.onVectorProgress, signal: options.signal });
    const built = await open();
    if (built) return built;
  }
  const state = found ? "has changed since its vectors were built" : "has no finished vectors";
  throw new RefusedError(`The ontology index ${state}. Run: ${command}`);
}

export async function openConceptSearch(index: EmbeddableIndex, options: VectorOptions): Promise<ConceptSearch> {
  const { vectorStore, allowHosts } = options;
  if (!vectorStore) return searchVectorIndex(await openVectors(index, options), index.ontology);
  // A store that embeds on its own server has none.
  await checkLangChainClient(vectorStore.embeddings ?? {}, allowHosts)();
  return searchVectorStore(vectorStore, index.ontology);
}
