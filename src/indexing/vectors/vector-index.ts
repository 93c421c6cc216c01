import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { type EmbeddingModel, embedUnitVectors } from "../../models/embedding/embedding-model.js";
import { RefusedError } from "../../platform/errors.js";
import { importOptional } from "../../platform/optional-packages.js";

const VECTOR_FORMAT = 1;

export const DATABASE_FILE = "vectors.sqlite";
export const GRAPH_FILE = "vectors.hnsw";

/** A text to be found, and what it stands for. */
export interface VectorEntry {
  text: string;
  key: string;
}

export interface VectorSettings {
  model: string;
  dimensions: number;
  /** What the entries were taken from. Null until the graph holds them all. */
  source: string | null;
  graphBytes: number | null;
}

// `vectors` is the record: little-endian 32-bit floats of length 1. The graph is built from it, under the same labels.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS settings (model TEXT NOT NULL, dimensions INTEGER NOT NULL, source TEXT, graphBytes INTEGER);
  CREATE TABLE IF NOT EXISTS vectors (label INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE, vector BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS entries (label INTEGER, key TEXT, PRIMARY KEY (label, key)) WITHOUT ROWID;
  PRAGMA user_version = ${VECTOR_FORMAT};`;

export function openVectorDatabase(path: string, { readonly }: { readonly: boolean }): Database {
  const database = new Sqlite(path, { readonly });
  try {
    const format = database.pragma("user_version", { simple: true });
    // A larger page holds ten vectors, where the usual one would hold two and waste a quarter.
    if (format === 0 && !readonly) database.exec(`PRAGMA page_size = 16384; BEGIN; ${SCHEMA} COMMIT;`);
    else if (format !== VECTOR_FORMAT) throw new Error(`it has format ${format}, not ${VECTOR_FORMAT}`);
    return database;
  } catch (cause) {
    database.close();
    throw new RefusedError(
      `${path} cannot be read: ${(cause as Error).message}. Delete its folder and run "chartsift ontology embed".`,
    );
  }
}

/** Undefined until a first vector is stored. */
export function readVectorSettings(database: Database): VectorSettings | undefined {
  return database.prepare<[], VectorSettings>("SELECT * FROM settings").get();
}

export function checkSameModel(settings: VectorSettings, model: string): void {
  if (settings.model === model) return;
  throw new RefusedError(
    `The vectors were made by ${settings.model}, and cannot be compared with those of ${model}. Name that model with \`embeddingModel\` (and \`embeddingUrl\`), or start again with "chartsift ontology embed --replace".`,
  );
}

/** The part of hnswlib-node that is used, declared here so that Chartsift builds where the addon did not. */
export interface Graph {
  initIndex(capacity: number, links: number, candidates: number): void;
  resizeIndex(capacity: number): void;
  readIndexSync(path: string): void;
  writeIndexSync(path: string): void;
  addPoint(vector: number[], label: number): void;
  getIdsList(): number[];
  getCurrentCount(): number;
  setEf(candidates: number): void;
  searchKnn(vector: number[], count: number): { neighbors: number[]; distances: number[] };
}

export type CreateGraph = (dimensions: number) => Graph;

export async function importGraph(): Promise<CreateGraph> {
  type Hnswlib = { default: { HierarchicalNSW: new (space: "ip", dimensions: number) => Graph } };
  const hnswlib = await importOptional<Hnswlib>("hnswlib-node", {
    purpose: "The vector index",
    advice: "It compiles, with a C++ compiler and Python.",
  });
  return (dimensions) => new hnswlib.default.HierarchicalNSW("ip", dimensions);
}

/** The addon may crash on a file that was cut short, so it is given only one of the size that was written. */
export function isWholeGraph(path: string, bytes: number | null): boolean {
  return statSync(path, { throwIfNoEntry: false })?.size === bytes;
}

export interface NearEntry extends VectorEntry {
  /** The cosine. */
  similarity: number;
}

export interface VectorIndex {
  model: string;
  source: string;
  embed(queries: readonly string[], signal?: AbortSignal): Promise<Float32Array[]>;
  /** The entries of the `count` nearest texts, nearest first. */
  nearest(vector: Float32Array, count: number): NearEntry[];
  close(): void;
}

const SEARCH_CANDIDATES = 200;

/** Undefined where no build has finished. Refuses a model other than the one that made the vectors. */
export async function openVectorIndex(folder: string, model: EmbeddingModel): Promise<VectorIndex | undefined> {
  const createGraph = await importGraph();
  if (!existsSync(join(folder, DATABASE_FILE))) return undefined;
  const database = openVectorDatabase(join(folder, DATABASE_FILE), { readonly: true });
  const settings = readVectorSettings(database);
  if (
    !settings?.source ||
    settings.model !== model.name ||
    !isWholeGraph(join(folder, GRAPH_FILE), settings.graphBytes)
  ) {
    database.close();
    if (settings) checkSameModel(settings, model.name);
    return undefined;
  }
  const { source, dimensions } = settings;
  const graph = createGraph(dimensions);
  graph.readIndexSync(join(folder, GRAPH_FILE));
  graph.setEf(SEARCH_CANDIDATES);
  const entriesAt = database.prepare<[number], VectorEntry>(
    "SELECT text, key FROM entries JOIN vectors USING (label) WHERE label = ?",
  );
  return {
    model: model.name,
    source,
    embed: (queries, signal) => embedUnitVectors(model, queries, { purpose: "query", dimensions, signal }),
    // In one transaction SQLite locks the file once, not for each row.
    nearest: database.transaction((vector: Float32Array, count: number) => {
      const { neighbors, distances } = graph.searchKnn(Array.from(vector), Math.min(count, graph.getCurrentCount()));
      return neighbors.flatMap((label, rank) =>
        entriesAt.all(label).map(({ text, key }) => ({ text, key, similarity: 1 - distances[rank] })),
      );
    }),
    close: () => database.close(),
  };
}
