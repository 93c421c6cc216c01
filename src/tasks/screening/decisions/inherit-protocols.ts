import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { RefusedError } from "../../../platform/refused-error.js";
import type { Decision } from "../ranking/decision.js";
import type { ReportedProtocol } from "../ranking/screening-summary.js";
import { traceDecision } from "./place-decisions.js";
import { openReviewStore, setEarlierProtocols } from "./review-store.js";

type Log = ReadonlyMap<string, readonly Decision[]>;

/** What the store at `path` knows of the protocols that the decisions were made under. */
function protocolsKnownTo(path: string, log: Log): ReportedProtocol[] {
  const store = openReviewStore(path);
  try {
    const { protocol, earlierProtocols = [] } = store.run;
    const hashes = new Set([...log.values()].flat().map(({ protocolHash }) => protocolHash));
    const known = [...earlierProtocols, protocol].filter(({ hash }) => hashes.has(hash));
    // 0.2.0 kept no earlier protocol. A criterion of one can be told only by evidence that the new run may change.
    for (const { id, patient } of store.patients())
      for (const decision of log.get(patient) ?? []) {
        if (decision.question !== undefined) continue;
        const { asked, before } = traceDecision(decision, store.record(id), store.run);
        if (!asked || before) continue;
        const criteria = [{ id: decision.criterion, kind: asked.kind, question: asked.question }];
        known.push({ name: protocol.name, hash: decision.protocolHash, criteria });
      }
    return [...new Map(known.map((each) => [JSON.stringify(each), each])).values()];
  } finally {
    store.close();
  }
}

/** A store that is forbidden or from a later version is whole, and what it knows would be lost with it. */
function isDamage(error: unknown): boolean {
  if (error instanceof Database.SqliteError) return /^SQLITE_(?:CORRUPT|NOTADB|ERROR)/.test(error.code);
  return error instanceof SyntaxError || (error instanceof RefusedError && error.message.includes("cannot be read"));
}

/** Hands what the decisions were about from the store at `from` to the new one that will replace it. */
export function inheritProtocols({ from, to }: { from: string; to: string }, log: Log): void {
  if (log.size === 0 || !existsSync(from)) return;
  let known: ReportedProtocol[];
  try {
    known = protocolsKnownTo(from, log);
  } catch (error) {
    // Screening again is the cure for a damaged store.
    if (isDamage(error)) return;
    throw error;
  }
  setEarlierProtocols(to, known);
}
