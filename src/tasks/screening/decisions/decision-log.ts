import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { z } from "zod";
import { append } from "../../../platform/collections.js";
import { RefusedError } from "../../../platform/errors.js";
import { writePrivateFile } from "../../../platform/files/private-file.js";
import { parseObject } from "../../../platform/json.js";
import { sha256 } from "../../../platform/sha256.js";
import { ANSWERS, type Decision, LONGEST_COMMENT } from "../ranking/decision.js";
import { STORE_FILE } from "./review-store.js";

export const DECISIONS_FILE = "decisions.jsonl";

const FORMAT_VERSION = 1;

export const choiceSchema = z.object({
  patient: z.string(),
  criterion: z.string(),
  verdict: z.enum(ANSWERS).nullable(),
  comment: z.string().max(LONGEST_COMMENT),
  seen: z.string().nullish(),
});

const lineSchema = choiceSchema.omit({ seen: true }).extend({
  formatVersion: z.literal(FORMAT_VERSION),
  action: z.enum(["confirm", "override", "withdraw"]),
  was: z.string(),
  by: z.string(),
  at: z.iso.datetime(),
  protocolHash: z.string(),
  evidenceHash: z.string(),
  kind: z.enum(["inclusion", "exclusion"]).optional(),
  question: z.string().optional(),
  replaces: z.string().optional(),
});

/** Tells a decision from the same patient's others. */
export function decisionId({ criterion, verdict, by, at }: Decision): string {
  return sha256(JSON.stringify([criterion, verdict, by, at])).slice(0, 16);
}

const readLog = (path: string): Buffer => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0));

const parseLine = (line: string): Decision | undefined => lineSchema.safeParse(parseObject(line.trim())).data;

/** A folder's log, oldest first by patient. A damaged line must not cost the others, so it is only counted. */
export function openDecisionLog(folder: string) {
  const byPatient = new Map<string, Decision[]>();
  const add = (decision: Decision) => append(byPatient, decision.patient, decision);
  const path = join(folder, DECISIONS_FILE);
  const bytes = readLog(path);
  const lines = bytes.toString().split("\n");
  // The bytes that this process knows of. A larger file has someone else's decision.
  let size = bytes.length;
  let unreadable = 0;
  for (const line of lines) {
    const decision = parseLine(line);
    if (decision) add(decision);
    else if (line.trim() !== "") unreadable++;
  }
  // A crash may have cut the last line short.
  let lead = lines.at(-1) === "" ? "" : "\n";
  return {
    byPatient,
    unreadable,
    /** Whether someone else has changed the file. */
    isBehind: (): boolean => (statSync(path, { throwIfNoEntry: false })?.size ?? 0) !== size,
    append(decision: Decision): void {
      const line = `${lead}${JSON.stringify({ formatVersion: FORMAT_VERSION, ...decision })}\n`;
      appendFileSync(path, line, { mode: 0o600, flush: true });
      size += Buffer.byteLength(line);
      lead = "";
      add(decision);
    },
  };
}

export function eraseDecisions(folder: string, patients: ReadonlySet<string>): void {
  const path = join(folder, DECISIONS_FILE);
  lockDecisions(folder, () => {
    const lines = readLog(path).toString().split("\n");
    const kept = lines.filter((line) => {
      const patient = parseLine(line)?.patient;
      return patient === undefined
        ? ![...patients].some((id) => line.includes(JSON.stringify(id)))
        : !patients.has(patient);
    });
    if (kept.length < lines.length) writePrivateFile(path, kept.join("\n"));
  });
}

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
