import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { type EmbeddingModel, embedUnitVectors } from "../../models/embedding/embedding-model.js";
import { RefusedError } from "../../platform/errors.js";
import { replaceFile } from "../../platform/files/replace-file.js";
import {
  type CreateGraph,
  checkSameModel,
  DATABASE_FILE,
  GRAPH_FILE,
  type Graph,
  importGraph,
  isWholeGraph,
  openVectorDatabase,
  readVectorSettings,
  type VectorEntry,
  type VectorSettings,
} from "./vector-index.js";

export interface VectorProgress {
  stage: "embedding" | "linking";
  done: number;
  total: number;
}

export interface VectorBuild {
  folder: string;
  /** Names what the entries were taken from, so that a reader can tell whether they are still current. */
  source: string;
  /** Discards the vectors that are there, whatever model made them. */
  replace?: boolean;
  model: EmbeddingModel;
  onProgress?: (progress: VectorProgress) => void;
  signal?: AbortSignal;
}

const TEXTS_PER_COMMIT = 1024;

/** Embeds the texts of the table `wanted` that have no vector yet, and counts them. Each batch is kept as it comes. */
async function storeVectors(database: Database, { model, onProgress, signal }: VectorBuild): Promise<number> {
  // Sorted by length, since only texts of one length share a batch.
  const { changes: total } = database
    .exec("CREATE TEMP TABLE missing (text TEXT)")
    .prepare(
      `INSERT INTO missing SELECT DISTINCT text FROM wanted WHERE text NOT IN (SELECT text FROM vectors)
       ORDER BY length(text), text`,
    )
    .run();
  const page = database.prepare<[number, number], string>("SELECT text FROM missing WHERE rowid > ? LIMIT ?").pluck();
  const insert = database.prepare("INSERT OR IGNORE INTO vectors (text, vector) VALUES (?, ?)");
  const describe = database.prepare(
    "INSERT INTO settings (model, dimensions) SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM settings)",
  );
  for (let done = 0; done < total; ) {
    const texts = page.all(done, TEXTS_PER_COMMIT);
    const dimensions = readVectorSettings(database)?.dimensions;
    const vectors = await embedUnitVectors(model, texts, { purpose: "document", dimensions, signal });
    database.transaction(() => {
      describe.run(model.name, vectors[0].length);
      for (const [at, text] of texts.entries()) insert.run(text, Buffer.from(vectors[at].buffer));
    })();
    done += texts.length;
    onProgress?.({ stage: "embedding", done, total });
    signal?.throwIfAborted();
  }
  return total;
}

const LINKS = 16;
const BUILD_CANDIDATES = 200;
const POINTS_PER_TURN = 512;
const SAVE_EVERY_MS = 120_000;

interface Linking extends VectorBuild {
  path: string;
  settings: VectorSettings;
  createGraph: CreateGraph;
}

/** The saved graph, unless it holds a point that is no longer wanted. */
function startingGraph(labels: ReadonlySet<number>, { path, settings, createGraph }: Linking): Graph {
  if (isWholeGraph(path, settings.graphBytes)) {
    const saved = createGraph(settings.dimensions);
    saved.readIndexSync(path);
    if (saved.getIdsList().every((label) => labels.has(label))) {
      saved.resizeIndex(labels.size);
      return saved;
    }
  }
  const empty = createGraph(settings.dimensions);
  empty.initIndex(labels.size, LINKS, BUILD_CANDIDATES);
  return empty;
}

function saveGraph(graph: Graph, database: Database, { path, settings }: Linking): void {
  let bytes = 0;
  replaceFile(path, (partial) => {
    graph.writeIndexSync(partial);
    bytes = statSync(partial).size;
    // The addon does not notice a failed write. Each point has its vector, twice the links and four words more.
    if (bytes < graph.getCurrentCount() * (settings.dimensions + 2 * LINKS + 4) * 4) {
      throw new RefusedError(`${path} could not be written. Is the disk full? The same command goes on from here.`);
    }
  });
  database.prepare("UPDATE settings SET graphBytes = ?").run(bytes);
}

/** Brings the HNSW graph up to date with the entries, saving it now and then. */
async function linkVectors(database: Database, linking: Linking): Promise<void> {
  const { onProgress, signal } = linking;
  const labels = new Set(database.prepare<[], number>("SELECT DISTINCT label FROM entries").pluck().all());
  const total = labels.size;
  const graph = startingGraph(labels, linking);
  for (const label of graph.getIdsList()) labels.delete(label);
  if (labels.size === 0) return;

  const vectorAt = database.prepare<[number], Buffer>("SELECT vector FROM vectors WHERE label = ?").pluck();
  let done = total - labels.size;
  let savedAt = Date.now();
  for (const label of labels) {
    graph.addPoint(Array.from(new Float32Array(new Uint8Array(vectorAt.get(label) ?? []).buffer)), label);
    if (++done % POINTS_PER_TURN !== 0 && done < total) continue;
    onProgress?.({ stage: "linking", done, total });
    await nextTurn();
    if (done === total || signal?.aborted || Date.now() - savedAt > SAVE_EVERY_MS) {
      saveGraph(graph, database, linking);
      savedAt = Date.now();
    }
    signal?.throwIfAborted();
  }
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
