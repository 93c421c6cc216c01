import type { Database } from "better-sqlite3";
import type { EmbeddingModel } from "../../models/embedding/embedding-model.js";
import { embedUnitVectors } from "../../models/embedding/embedding-model.js";
import { readVectorSettings } from "./vector-database.js";

export interface VectorProgress {
  stage: "embedding" | "linking";
  done: number;
  total: number;
}

export interface VectorWork {
  model: EmbeddingModel;
  onProgress?: (progress: VectorProgress) => void;
  signal?: AbortSignal;
}

const TEXTS_PER_COMMIT = 1024;

/** Embeds the texts of the table `wanted` that have no vector yet, and counts them. Each batch is kept as it comes. */
export async function storeVectors(database: Database, { model, onProgress, signal }: VectorWork): Promise<number> {
  // Texts of like length make full batches.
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
