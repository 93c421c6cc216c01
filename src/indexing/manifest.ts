import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LoadFilters } from "../ontology/loaders/loader.js";
import type { SourceSummary } from "../ontology/store/entry.js";
import { RefusedError } from "../platform/errors.js";
import { wholeJson } from "../platform/json.js";

export const INDEX_FORMAT = 1;
export const DEFAULT_INDEX = "index";
/** In place of a folder, it names the starter vocabulary alone. */
export const STARTER = "starter";
export const MANIFEST_FILE = "manifest.json";

export interface LoadedSource extends SourceSummary {
  /** Its database, under `sources/`. Never rewritten: each load makes a new file. */
  file: string;
  /** The names of the files that it was read from. */
  inputs: string[];
  filters: LoadFilters;
  loadedAt: string;
}

export interface IndexManifest {
  format: number;
  /** Changes whenever a row, term or link could: with any load, and with any edit of the starter vocabulary. */
  fingerprint: string;
  starter: SourceSummary;
  /** Releases in the order loaded, then users' tables. Empty when the starter vocabulary serves alone. */
  sources: LoadedSource[];
}

/** The sources that a folder's manifest lists, or undefined if the folder holds no index. */
export function readLoadedSources(folder: string): LoadedSource[] | undefined {
  const path = join(folder, MANIFEST_FILE);
  if (!existsSync(path)) return undefined;
  const { format, sources }: Partial<IndexManifest> = wholeJson(readFileSync(path, "utf8")) ?? {};
  if (typeof format !== "number" || !Array.isArray(sources)) {
    throw new RefusedError(`${path} is not the manifest of an ontology index.`);
  }
  if (format !== INDEX_FORMAT) {
    throw new RefusedError(
      `The index in ${folder} has format ${format}, and this Chartsift reads format ${INDEX_FORMAT}. Upgrade Chartsift, or load into another folder.`,
    );
  }
  return sources;
}
