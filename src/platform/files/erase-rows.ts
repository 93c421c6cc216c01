import Database from "better-sqlite3";
import { RefusedError } from "../errors.js";

/** The patients to erase. A set of their ids will do. */
export interface Erased {
  has(patient: string): boolean;
}

/** Deletes the rows of `patients`, given each table's column of patient ids, and returns the ids that had rows. */
export function deleteRows(database: Database.Database, columns: Record<string, string>, patients: Erased): string[] {
  database.pragma("secure_delete = ON");
  const found = Object.entries(columns).flatMap(([table, column]) => {
    const held = database.prepare<[], string>(`SELECT DISTINCT ${column} FROM ${table} WHERE ${column} IS NOT NULL`);
    const ids = held
      .pluck()
      .all()
      .filter((id) => patients.has(id));
    database
      .prepare(`DELETE FROM ${table} WHERE ${column} IN (SELECT value FROM json_each(?))`)
      .run(JSON.stringify(ids));
    return ids;
  });
  return [...new Set(found)];
}

/**
 * As `deleteRows`, for a database's file. Old copies of a row may stay in its pages, so it is vacuumed. With `always`
 * that is done even if no row is found, which completes an interrupted purge.
 */
export function eraseRows(path: string, columns: Record<string, string>, patients: Erased, always: boolean): string[] {
  const database = new Database(path, { fileMustExist: true, timeout: 0 });
  try {
    database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    const found = deleteRows(database, columns, patients);
    database.exec(always || found.length > 0 ? "COMMIT; VACUUM" : "COMMIT");
    return found;
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    const cause = error.code === "SQLITE_BUSY" ? "another command is using it" : error.message;
    throw new RefusedError(`${path} was not purged: ${cause}.`);
  } finally {
    database.close();
  }
}
