import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { checkGroups } from "../../ontology/concept.js";
import { FILE_KINDS, type KnownFile, type LoadFilters } from "../../ontology/loaders/loader.js";
import { type PlannedSource, planLoad } from "../../ontology/loaders/plan-load.js";
import { SourceWriter } from "../../ontology/store/source-writer.js";
import { RefusedError } from "../../platform/errors.js";
import { replaceFile } from "../../platform/files/replace-file.js";
import { jsonFile } from "../../platform/json.js";
import {
  DEFAULT_INDEX,
  INDEX_FORMAT,
  type IndexManifest,
  type LoadedSource,
  MANIFEST_FILE,
  readLoadedSources,
} from "../manifest.js";
import { openLexicon } from "../open-index.js";
import { openCache, openStore } from "../open-ontology.js";

export interface LoadProgress {
  /** The kind of file being read, or "lexicon". */
  stage: string;
  /** An estimate, from 0 to 1, over the whole load. */
  fraction: number;
}

export interface LoadOptions extends LoadFilters {
  /** By default ./index. It is made if need be. */
  index?: string;
  onProgress?(progress: LoadProgress): void;
}

export interface LoadResult {
  loaded: LoadedSource[];
  /** Earlier loads of the same sources, which are gone. */
  replaced: LoadedSource[];
  manifest: IndexManifest;
  /** The index has vectors, which lack the new terms until `embedOntology` runs again. */
  hasStaleVectors: boolean;
}

/** The share of a large load's time that passes before the lexicon is compiled. */
const READING = 0.75;

/** Adds releases and tables of terms to an index, all of them or none. Each path is a zip, folder or file. */
export async function loadOntology(paths: readonly string[], options: LoadOptions = {}): Promise<LoadResult> {
  const { index = DEFAULT_INDEX, onProgress, sources, languages, groups, defaultGroup, dialect } = options;
  checkGroups([...(groups ?? []), defaultGroup ?? "other"]);
  const folder = resolve(index);
  const loaded: LoadedSource[] = [];
  let replaced: LoadedSource[] = [];
  const manifest = await changeIndex(
    folder,
    async (earlier, newPath) => {
      const plan = await planLoad(paths, () => newPath("zip"));
      const watch = watchReading(plan, onProgress);
      for (const planned of plan) {
        const filters = { sources, languages, groups, defaultGroup, dialect };
        const source = await writeSource({ ...planned, files: planned.files.map(watch) }, newPath("sqlite"), filters);
        const rival = loaded.find(({ name }) => name === source.name);
        if (rival)
          throw new RefusedError(`${rival.inputs[0]} and ${source.inputs[0]} are both ${source.name}. Name only one.`);
        loaded.push(source);
      }
      replaced = earlier.filter((old) => loaded.some(({ name }) => name === old.name));
      // A newer release takes the place of the older, since the first source to have a concept gives it its id.
      const all = [...new Map([...earlier, ...loaded].map((source) => [source.name, source])).values()];
      return [...all.filter(({ role }) => role === "release"), ...all.filter(({ role }) => role === "table")];
    },
    (fraction) => onProgress?.({ stage: "lexicon", fraction: READING + fraction * (1 - READING) }),
  );
  return { loaded, replaced, manifest, hasStaleVectors: existsSync(join(folder, "vectors")) };
}

/** Returns a wrapper that makes a file report as it is read. */
function watchReading(plan: readonly PlannedSource[], onProgress: LoadOptions["onProgress"]) {
  const costOf = ({ kind }: KnownFile) => FILE_KINDS[kind][2];
  const total = plan.flatMap(({ files }) => files).reduce((sum, file) => sum + file.size * costOf(file), 1);
  let done = 0;
  return (file: KnownFile): KnownFile => {
    let left = file.size;
    async function* read() {
      for await (const chunk of file.read()) {
        done += Math.min(left, chunk.length) * costOf(file);
        left = Math.max(0, left - chunk.length);
        onProgress?.({ stage: file.kind, fraction: (READING * done) / total });
        yield chunk;
      }
    }
    return { ...file, read };
  };
}

/** Takes a loaded release or table out of an index, by the name that `ontologyInfo` gives it. */
export async function removeSource(
  name: string,
  { index = DEFAULT_INDEX }: { index?: string } = {},
): Promise<IndexManifest> {
  const names = readLoadedSources(index)?.map((source) => source.name) ?? [];
  const found =
    names.find((other) => other === name) ?? names.find((other) => other.toLowerCase() === name.toLowerCase());
  if (!found) throw new RefusedError(`The index has no source "${name}". It has: ${names.join(", ") || "none"}.`);
  return changeIndex(resolve(index), async (sources) => sources.filter((source) => source.name !== found));
}

/** Reads one source's files into a new database at `path`. */
export async function writeSource(
  { role, files, load }: PlannedSource,
  path: string,
  filters: LoadFilters,
): Promise<LoadedSource> {
  const database = new Sqlite(path);
  try {
    // A half-written file is thrown away, so it needs no journal on the disk.
    database.pragma("page_size = 16384");
    database.pragma("journal_mode = MEMORY");
    const writer = new SourceWriter(database, role === "release" ? filters.groups : undefined);
    const identity = await load(files, writer, filters);
    const summary = writer.finish({
      ...identity,
      role,
      whole: role === "table" || filters.groups ? [] : identity.whole,
    });
    if (summary.concepts === 0) {
      const skipped = Object.entries(summary.skipped).map(([reason, count]) => ` Skipped ${reason}: ${count}.`);
      throw new RefusedError(`${files[0].path} gives no concepts.${skipped.join("")}`);
    }
    const inputs = files.map((file) => basename(file.path));
    return { ...summary, file: basename(path), inputs, filters, loadedAt: new Date().toISOString() };
  } finally {
    database.close();
  }
}

const OWN_FILE = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.(sqlite|zip|partial)$/;

/** Gives the sources that the index is to have. New files go at the paths that `newPath` gives. */
export type Change = (sources: LoadedSource[], newPath: (type: "sqlite" | "zip") => string) => Promise<LoadedSource[]>;

/**
 * Changes an index in one step. Files are only ever added, and nothing refers to them until the manifest is
 * replaced at the very end, so a change that fails or is killed leaves the previous index whole.
 */
export async function changeIndex(
  folder: string,
  change: Change,
  onCompiling?: (fraction: number) => void,
): Promise<IndexManifest> {
  // Refuses a folder that holds something else before anything is put in it.
  readLoadedSources(folder);
  mkdirSync(join(folder, "sources"), { recursive: true });
  const lock = takeLock(folder);
  try {
    removeLeftovers(folder);
    const newPath = (type: string) => join(folder, "sources", `${randomUUID()}.${type}`);
    const sources = await change(readLoadedSources(folder) ?? [], newPath);
    const cache = openCache(join(folder, "cache"), { writable: true });
    onCompiling?.(0);
    const opened = await openStore(folder, sources, cache);
    await openLexicon(opened, cache, onCompiling).finally(() => opened.store.close());
    const json = jsonFile({ format: INDEX_FORMAT, sources });
    replaceFile(join(folder, MANIFEST_FILE), (path) => writeFileSync(path, json), { fsync: true });
    cache.prune();
    return opened.manifest;
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (!/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR)/.test(code)) throw error;
    throw new RefusedError(
      `${folder} could not be written, and the disk may be full (${message}). The index is unchanged.`,
    );
  } finally {
    removeLeftovers(folder);
    lock.close();
  }
}

// The system drops SQLite's lock when its process dies, so a killed load leaves no stale one.
function takeLock(folder: string): Sqlite.Database {
  const lock = new Sqlite(join(folder, "sources", "lock"), { timeout: 0 });
  try {
    lock.pragma("journal_mode = MEMORY");
    return lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code !== "SQLITE_BUSY") throw error;
    throw new RefusedError(`Another load is changing the index in ${folder}. Try again when it has finished.`);
  }
}

function removeLeftovers(folder: string): void {
  const kept = readLoadedSources(folder)?.map(({ file }) => file) ?? [];
  for (const place of [folder, join(folder, "sources"), join(folder, "cache")].filter(existsSync)) {
    for (const file of readdirSync(place)) {
      if (OWN_FILE.test(file) && !kept.includes(file)) rmSync(join(place, file), { force: true });
    }
  }
}
