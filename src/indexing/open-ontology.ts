import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { GROUPS } from "../ontology/concept.js";
import { openSources } from "../ontology/store/source.js";
import { Store } from "../ontology/store/store.js";
import { RefusedError } from "../platform/errors.js";
import { replaceFile } from "../platform/files/replace-file.js";
import { packagePath } from "../platform/paths.js";
import {
  DEFAULT_INDEX,
  INDEX_FORMAT,
  type IndexManifest,
  type LoadedSource,
  readLoadedSources,
  STARTER,
} from "./manifest.js";

/** The starter vocabulary's tables, `GROUP/TOPIC.tsv`, in a fixed order. */
export function starterTables(): string[] {
  return GROUPS.map((group) => packagePath("ontology", group))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)))
    .filter((path) => path.endsWith(".tsv"))
    .sort();
}

/** Where `npm run build` leaves the starter vocabulary, compiled. */
export const PREBUILT_STARTER = packagePath("dist", "starter");

const CACHED_FILE = /^[\da-f]{16}(\.sqlite|-\d+\.lexicon)$/;

export type Cache = ReturnType<typeof openCache>;

/**
 * Files that can be rebuilt from an index's sources. A file's name says what it was built from.
 * A folder that cannot be written still serves: what is missing is then built in memory each time.
 */
export function openCache(folder: string, { writable }: { writable: boolean }) {
  const wanted = new Set<string>();
  let hasChanged = false;
  return {
    find(name: string) {
      wanted.add(name);
      return existsSync(join(folder, name)) ? join(folder, name) : undefined;
    },
    keep(name: string, write: (path: string) => void) {
      if (!writable) return;
      try {
        mkdirSync(folder, { recursive: true });
        replaceFile(join(folder, name), write, { fsync: true });
        hasChanged = true;
      } catch (error) {
        if (!["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      }
    },
    /** Once something new has been kept, removes the files that were not asked for. */
    prune() {
      for (const file of hasChanged ? readdirSync(folder) : []) {
        if (CACHED_FILE.test(file) && !wanted.has(file)) rmSync(join(folder, file), { force: true });
      }
    },
  };
}

/** Raise this when the starter is loaded or sources are linked differently, and every index relinks itself. */
const LINKING_VERSION = 3;

export interface OpenStore {
  store: Store;
  manifest: IndexManifest;
}

/** Opens the sources with today's starter vocabulary attached. How they link is cached under their fingerprint. */
export async function openStore(folder: string, sources: LoadedSource[], cache: Cache): Promise<OpenStore> {
  const tables = starterTables();
  const fingerprint = fingerprintOf(tables, sources);
  const databases = sources.map(({ file }) => openSourceFile(join(folder, "sources", file)));
  const name = `${fingerprint}.sqlite`;
  const cached = cache.find(name);
  const linked = cached ? new Sqlite(cached, { readonly: true }) : await linkStarter(tables, databases, folder);
  if (!cached) cache.keep(name, (path) => writeFileSync(path, linked.serialize()));
  const store = new Store(openSources([linked, ...databases]));
  return { store, manifest: { format: INDEX_FORMAT, fingerprint, starter: store.sources[0].summary, sources } };
}

function openSourceFile(path: string): Database {
  if (!existsSync(path)) throw new RefusedError(`The index is damaged: ${path} is missing. Load that source again.`);
  const database = new Sqlite(path, { readonly: true });
  // The file never changes, so SQLite need not lock and check it for every query.
  database.pragma("locking_mode = EXCLUSIVE");
  return database;
}

function fingerprintOf(tables: readonly string[], sources: readonly LoadedSource[]): string {
  const hash = createHash("sha256").update(JSON.stringify([LINKING_VERSION, sources.map(({ file }) => file)]));
  for (const path of tables) hash.update(`\0${basename(dirname(path))}\0`).update(readFileSync(path));
  return hash.digest("hex").slice(0, 16);
}

/** The index as it was last linked, if it has a user's table. A killed load leaves two linkings, and neither is trusted. */
function openLastLinking(folder: string): Store | undefined {
  const sources = readLoadedSources(folder) ?? [];
  const cache = join(folder, "cache");
  if (!sources.some(({ role }) => role === "table") || !existsSync(cache)) return undefined;
  const linkings = readdirSync(cache).filter((name) => CACHED_FILE.test(name) && name.endsWith(".sqlite"));
  const paths = [
    ...linkings.map((name) => join(cache, name)),
    ...sources.map(({ file }) => join(folder, "sources", file)),
  ];
  return linkings.length === 1 && paths.every(existsSync)
    ? new Store(openSources(paths.map(openSourceFile)))
    : undefined;
}

async function linkStarter(
  tables: readonly string[],
  databases: readonly Database[],
  folder: string,
): Promise<Database> {
  const { loadStarter } = await import("../ontology/loaders/load-starter.js");
  const { linkSources } = await import("../ontology/store/link-sources.js");
  const database = new Sqlite(":memory:");
  loadStarter(tables, database);
  const before = openLastLinking(folder);
  try {
    linkSources(openSources([database, ...databases]), before);
  } finally {
    before?.close();
  }
  return database;
}

/** An index without its lexicon, for work that tags nothing. The caller closes the store. */
export async function openOntology(named?: string): Promise<OpenStore & { folder: string; cache: Cache }> {
  const folder = resolve(named ?? DEFAULT_INDEX);
  const sources = readLoadedSources(folder);
  if (!sources && named !== undefined && named !== STARTER) {
    throw new RefusedError(
      `${named} holds no ontology index. Build one with "chartsift ontology load", or leave out \`index\` to use the starter vocabulary.`,
    );
  }
  return openLoaded(folder, sources);
}

/** With no sources, the starter vocabulary serves alone. */
export async function openLoaded(folder: string, sources?: LoadedSource[]) {
  const cache = openCache(sources ? join(folder, "cache") : PREBUILT_STARTER, { writable: sources !== undefined });
  return { folder, cache, ...(await openStore(folder, sources ?? [], cache)) };
}
