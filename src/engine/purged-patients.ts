import type { Database } from "better-sqlite3";
import { withoutZeros } from "../input/cell-value.js";
import { sha256 } from "../platform/sha256.js";

export const PURGED_TABLE = "CREATE TABLE purged (hash TEXT PRIMARY KEY);";

// The next export may have been through a spreadsheet.
const hashOf = (patient: string) => sha256(withoutZeros(patient));

/** Those whom a store keeps out of later exports. It holds only hashes of their ids. */
export function openPurged(database: Database) {
  const hashes = new Set(database.prepare<[], string>("SELECT hash FROM purged").pluck().all());
  return {
    hasPurged: (): boolean => hashes.size > 0,
    wasPurged: (patient: string): boolean => hashes.size > 0 && hashes.has(hashOf(patient)),
    setPurged(patients: Iterable<string>, arePurged: boolean): void {
      const changed = Array.from(patients, hashOf);
      const change = arePurged
        ? "INSERT OR IGNORE INTO purged SELECT value FROM json_each(?)"
        : "DELETE FROM purged WHERE hash IN (SELECT value FROM json_each(?))";
      database.prepare(change).run(JSON.stringify(changed));
      for (const hash of changed) hashes[arePurged ? "add" : "delete"](hash);
    },
  };
}
