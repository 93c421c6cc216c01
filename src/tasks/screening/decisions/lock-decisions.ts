import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { RefusedError } from "../../../platform/errors.js";
import { STORE_FILE } from "./review-store.js";

/**
 * Runs `change` while no other process changes the folder's decisions. The lock is the store's own write lock,
 * which holds up no reader and ends with its process. A store that is missing or damaged has no reviewers to wait for.
 */
export function lockDecisions(folder: string, change: () => void): void {
  const path = join(folder, STORE_FILE);
  const store = existsSync(path) ? new Database(path, { fileMustExist: true }) : undefined;
  try {
    try {
      store?.exec("BEGIN IMMEDIATE");
    } catch (error) {
      if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY")
        throw new RefusedError("Another command is changing this folder, and nothing was saved. Try again.");
    }
    change();
  } finally {
    store?.close();
  }
}
