import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "better-sqlite3";
import { embedUnitVectors } from "../../models/embedding/embed-unit-vectors.js";
import { RefusedError } from "../../platform/refused-error.js";
import { importGraph } from "./graph.js";
import { linkVectors } from "./link-vectors.js";
import { storeVectors, type VectorWork } from "./store-vectors.js";
import {
  checkSameModel,
  DATABASE_FILE,
  GRAPH_FILE,
  openVectorDatabase,
  readVectorSettings,
  type VectorEntry,
} from "./vector-database.js";

export interface VectorBuild extends VectorWork {
  folder: string;
  /** Names what the entries were taken from, so that a reader can tell whether they are still current. */
  source: string;
  /** Discards the vectors that are there, whatever model made them. */
  replace?: boolean;
}

export interface VectorCounts {
  entries: number;
  /** The texts that had no vector yet. */
  embedded: number;
}

function listWanted(database: Database, entries: Iterable<VectorEntry>): void {
  const insert = database.exec("CREATE TEMP TABLE wanted (text, key)").prepare("INSERT INTO wanted VALUES (?, ?)");
  database.transaction(() => {
    for (const { text, key } of entries) insert.run(text, key);
  })();
}

/** Builds or updates the index in `folder`. Stopped at any point, it goes on from there, and embeds no text twice. */
export async function buildVectorIndex(entries: Iterable<VectorEntry>, build: VectorBuild): Promise<VectorCounts> {
  const { folder, model, source, replace, signal } = build;
  const createGraph = await importGraph();
  mkdirSync(folder, { recursive: true });
  const database = openVectorDatabase(join(folder, DATABASE_FILE), { readonly: false });
  try {
    const earlier = readVectorSettings(database);
    if (earlier && !replace) checkSameModel(earlier, model.name);
    listWanted(database, entries);
    const first = database.prepare<[], string>("SELECT text FROM wanted").pluck().get();
    if (first === undefined) throw new RefusedError("The index has no concepts in those groups.");
    if (replace) {
      // A wrong address or key must not cost the vectors that are there.
      await embedUnitVectors(model, [first], { purpose: "document", signal });
      database.exec("BEGIN; DELETE FROM settings; DELETE FROM entries; DELETE FROM vectors; COMMIT;");
    }
    const embedded = await storeVectors(database, build);
    database.exec(`
      BEGIN;
      UPDATE settings SET source = NULL;
      DELETE FROM entries;
      INSERT OR IGNORE INTO entries SELECT label, key FROM wanted JOIN vectors USING (text);
      COMMIT;`);
    const settings = readVectorSettings(database);
    if (settings) await linkVectors(database, { ...build, path: join(folder, GRAPH_FILE), settings, createGraph });
    database.prepare("UPDATE settings SET source = ?").run(source);
    return { entries: database.prepare<[], number>("SELECT count(*) FROM entries").pluck().get() ?? 0, embedded };
  } finally {
    database.close();
  }
}
