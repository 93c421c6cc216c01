import { renameSync, rmSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { RefusedError } from "../../platform/refused-error.js";
import { type CreateGraph, type Graph, isWholeGraph } from "./graph.js";
import type { VectorWork } from "./store-vectors.js";
import type { VectorSettings } from "./vector-database.js";

const LINKS = 16;
const BUILD_CANDIDATES = 200;
const POINTS_PER_TURN = 512;
const SAVE_EVERY_MS = 120_000;

interface Linking extends VectorWork {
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
  const partial = `${path}.${process.pid}.partial`;
  graph.writeIndexSync(partial);
  const bytes = statSync(partial, { throwIfNoEntry: false })?.size ?? 0;
  // The addon does not notice a failed write. Each point has its vector, twice the links and four words more.
  if (bytes < graph.getCurrentCount() * (settings.dimensions + 2 * LINKS + 4) * 4) {
    rmSync(partial, { force: true });
    throw new RefusedError(`${path} could not be written. Is the disk full? The same command goes on from here.`);
  }
  renameSync(partial, path);
  database.prepare("UPDATE settings SET graphBytes = ?").run(bytes);
}

/** Brings the HNSW graph up to date with the entries, saving it now and then. */
export async function linkVectors(database: Database, linking: Linking): Promise<void> {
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
