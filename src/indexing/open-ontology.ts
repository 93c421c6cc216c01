import { join, resolve } from "node:path";
import { RefusedError } from "../platform/errors.js";
import { type Cache, openCache, PREBUILT_STARTER } from "./cache.js";
import { DEFAULT_INDEX, type LoadedSource, readLoadedSources, STARTER } from "./manifest.js";
import { type OpenStore, openStore } from "./open-store.js";

/** An index without its lexicon, for work that tags nothing. The caller closes the store. */
export async function openOntology(named?: string): Promise<OpenStore & { folder: string; cache: Cache }> {
  const folder = resolve(named ?? DEFAULT_INDEX);
  const sources = readLoadedSources(folder);
  if (!sources && named !== undefined && named !== STARTER) {
    throw new RefusedError(
      `${named} holds no ontology index. Build one with "chartsift ontology load", or leave out --index to use the starter vocabulary.`,
    );
  }
  return openLoaded(folder, sources);
}

/** With no sources, the starter vocabulary serves alone. */
export async function openLoaded(folder: string, sources?: LoadedSource[]) {
  const cache = openCache(sources ? join(folder, "cache") : PREBUILT_STARTER, { writable: sources !== undefined });
  return { folder, cache, ...(await openStore(folder, sources ?? [], cache)) };
}
