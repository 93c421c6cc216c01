import { join } from "node:path";
import { userCachePath } from "../platform/files/user-cache-path.js";
import type { Index } from "./open-index.js";
import { buildVectorIndex, type VectorBuild, type VectorCounts } from "./vectors/build-vector-index.js";
import { type VectorSelection, vectorEntries } from "./vectors/vector-entries.js";

export type EmbeddableIndex = Pick<Index, "folder" | "ontology" | "manifest">;

/** What a vector index records of how it was made. */
export interface VectorSource extends VectorSelection {
  fingerprint: string;
}

/** The starter vocabulary alone has no folder, so its vectors go in the user's cache, a set for each model. */
export function vectorFolder({ folder, manifest }: EmbeddableIndex, model: string, chunkTokens?: number): string {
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
