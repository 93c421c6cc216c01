import { RefusedError } from "../../platform/refused-error.js";
import { resolveEntry } from "../sets/resolve-entry.js";
import { EVERY_CONCEPT } from "./entry.js";
import type { Source } from "./source.js";
import { Store } from "./store.js";

/** Refuses a user's table that gives terms to a concept which the index lacks, as they would silently do nothing. */
export function checkReferences(sources: readonly Source[]): void {
  const store = new Store(sources);
  for (const [at, table] of sources.entries()) {
    for (const [row, { id, name, group }] of table.summary.role === "table" ? table.entries() : []) {
      if (group !== "other" || id === EVERY_CONCEPT || store.headOf(row) !== row) continue;
      let reason = `"${name}" stands for several concepts.`;
      try {
        resolveEntry(new Store(sources.slice(0, at)), id.startsWith("LOCAL:") ? name : id);
      } catch (error) {
        if (error instanceof RefusedError) reason = error.message;
      }
      throw new RefusedError(
        `${table.summary.name}: ${reason} To add it as a new concept, give its row a group. Then load the table again; "chartsift ontology remove" takes a loaded one out.`,
      );
    }
  }
}
