import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { starterTables } from "../ontology/loaders/starter-tables.js";
import { openSources } from "../ontology/store/source.js";
import { Store } from "../ontology/store/store.js";
import { RefusedError } from "../platform/errors.js";
import type { Cache } from "./cache.js";
import { INDEX_FORMAT, type IndexManifest, type LoadedSource } from "./manifest.js";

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
  const linked = cached ? new Sqlite(cached, { readonly: true }) : await linkStarter(tables, databases);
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

async function linkStarter(tables: readonly string[], databases: readonly Database[]): Promise<Database> {
  const { loadStarter } = await import("../ontology/loaders/load-starter.js");
  const { linkSources } = await import("../ontology/store/link-sources.js");
  const database = new Sqlite(":memory:");
  loadStarter(tables, database);
  linkSources(openSources([database, ...databases]));
  return database;
}
