import { basename } from "node:path";
import Sqlite from "better-sqlite3";
import type { LoadFilters } from "../ontology/loaders/loader.js";
import type { PlannedSource } from "../ontology/loaders/plan-load.js";
import { SourceWriter } from "../ontology/store/source-writer.js";
import { RefusedError } from "../platform/errors.js";
import type { LoadedSource } from "./manifest.js";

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
