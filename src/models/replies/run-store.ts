import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { RefusedError } from "../../platform/errors.js";
import { makePrivateFolder } from "../../platform/files/private-file.js";
import { sha256 } from "../../platform/sha256.js";
import type { ChatReply, ChatRequest } from "../chat-model.js";

const FORMAT = 1;

const SCHEMA = `
  CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT NOT NULL, today TEXT NOT NULL, complete INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE setups (hash TEXT PRIMARY KEY, model TEXT NOT NULL, source TEXT NOT NULL, system TEXT NOT NULL, schema TEXT);
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, item TEXT NOT NULL, key BLOB NOT NULL,
    setup TEXT NOT NULL REFERENCES setups, outcome TEXT NOT NULL, error TEXT,
    prompt_tokens INTEGER NOT NULL, reply_tokens INTEGER NOT NULL, reply TEXT, prompt TEXT NOT NULL
  );
  CREATE INDEX calls_by_key ON calls (key);
  PRAGMA user_version = ${FORMAT};`;

export interface Call {
  /** `replied` says nothing of whether the reply can be used: that is decided each time that it is replayed. */
  outcome: "replied" | "too long" | "failed";
  error: string | null;
  reply: ChatReply | undefined;
}

export type RunStore = ReturnType<typeof openRunStore>;

const hashOf = (...parts: (string | null)[]): string => sha256(JSON.stringify(parts));

function openDatabase(path: string): Database.Database {
  if (path !== ":memory:") {
    makePrivateFolder(dirname(path));
    // SQLite gives its log the database's mode.
    closeSync(openSync(path, "a", 0o600));
  }
  const database = new Database(path, { timeout: 0 });
  try {
    // The lock keeps a second run out, and dies with the process. A commit to the log outlives a kill without an fsync.
    database.exec(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE",
    );
    const format = database.pragma("user_version", { simple: true });
    if (format === 0) database.exec(SCHEMA);
    else if (format !== FORMAT)
      throw new RefusedError(`${path} has format ${format}, from a later Chartsift. Upgrade to resume it.`);
    return database.exec("COMMIT");
  } catch (error) {
    database.close();
    if (!(error instanceof Database.SqliteError)) throw error;
    if (error.code === "SQLITE_BUSY")
      throw new RefusedError(`Another run is using ${dirname(path)}. Wait for it, or name another \`out\`.`);
    throw new RefusedError(
      `${path} cannot be used as a run store: ${error.message}. Move it away, or name another \`out\`.`,
    );
  }
}

/** Every prompt, reply and token count of the runs into one folder. Only `model`'s own are looked up. */
export function openRunStore(path: string, model: { name: string; source: string }) {
  const database = openDatabase(path);
  const insertSetup = database.prepare("INSERT OR IGNORE INTO setups VALUES (?, ?, ?, ?, ?)");
  const insertCall = database.prepare("INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const selectCalls = database.prepare<
    [Buffer],
    Omit<Call, "reply"> & Omit<ChatReply, "text"> & { text: string | null }
  >(
    "SELECT outcome, error, reply AS text, prompt_tokens AS promptTokens, reply_tokens AS replyTokens FROM calls WHERE key = ? ORDER BY id",
  );
  const setupOf = ({ system, schema }: ChatRequest) => [
    model.name,
    model.source,
    system,
    schema ? JSON.stringify(schema) : null,
  ];
  const keyOf = (request: ChatRequest) => hashOf(...setupOf(request), request.user);
  let run: number | bigint = 0;
  return {
    /** The same for requests that may share an answer. */
    keyOf,
    lastRun: () =>
      database
        .prepare<[], { today: string; complete: number }>("SELECT today, complete FROM runs ORDER BY id DESC")
        .get(),
    /** Calls recorded after this belong to a new run, which takes `today` as the date. */
    begin(today: string): void {
      run = database
        .prepare("INSERT INTO runs (started, today) VALUES (?, ?)")
        .run(new Date().toISOString(), today).lastInsertRowid;
    },
    /** Marks the run as having left no question unanswered. */
    complete: () => void database.prepare("UPDATE runs SET complete = 1 WHERE id = ?").run(run),
    /** Oldest first. */
    callsFor: (request: ChatRequest): Call[] =>
      selectCalls.all(Buffer.from(keyOf(request), "hex")).map(({ outcome, error, text, ...tokens }) => ({
        outcome,
        error,
        reply: text === null ? undefined : { text, ...tokens },
      })),
    record(request: ChatRequest, { outcome, error, reply }: Call): void {
      const setup = setupOf(request);
      const hash = hashOf(...setup).slice(0, 16);
      const key = Buffer.from(keyOf(request), "hex");
      const { promptTokens = 0, replyTokens = 0, text = null } = reply ?? {};
      insertSetup.run(hash, ...setup);
      insertCall.run(run, request.item ?? "", key, hash, outcome, error, promptTokens, replyTokens, text, request.user);
    },
    close: () => void database.close(),
  };
}
