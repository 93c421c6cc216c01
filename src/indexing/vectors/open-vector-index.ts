import { existsSync } from "node:fs";
import { join } from "node:path";
import { type EmbeddingModel, embedUnitVectors } from "../../models/embedding/embedding-model.js";
import {
  checkSameModel,
  DATABASE_FILE,
  GRAPH_FILE,
  importGraph,
  isWholeGraph,
  openVectorDatabase,
  readVectorSettings,
  type VectorEntry,
} from "./vector-database.js";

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
