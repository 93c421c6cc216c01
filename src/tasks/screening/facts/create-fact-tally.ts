import type { Patient } from "../../../input/note.js";
import type { Mapper } from "../../../mapper/create-mapper.js";
import type { FactFault } from "../../../mapper/read-fact.js";
import { rowId } from "../../../timeline/rows.js";
import { factReaderFor } from "../chart.js";
import type { Protocol } from "../protocol/protocol.js";

export interface FactSummary {
  rows: number;
  /** Entered in error or cancelled. */
  void: number;
  notUnderstood: number;
  /** The commonest, with the place of one row of each. */
  commonest: { name: string; fault: FactFault; rows: number; example: string }[];
}

const MOST_KINDS = 10_000;
const KINDS_LISTED = 100;
const KINDS_WARNED_OF = 5;
const LONGEST_NAME = 120;

/** Counts the rows that no rule can read, so that none is lost unseen. */
export function createFactTally(options: { protocol: Protocol; mapper: Mapper }) {
  const counts = { rows: 0, void: 0, notUnderstood: 0 };
  const kinds = new Map<string, FactSummary["commonest"][number]>();

  return {
    add({ facts = [] }: Patient): void {
      for (const fact of facts) {
        counts.rows++;
        if (fact.status === "void") counts.void++;
        const fault = fact.status === "void" ? undefined : factReaderFor(options)(fact).fault;
        if (!fault) continue;
        counts.notUnderstood++;
        const unit = fault === "value or unit" && fact.unit ? ` in ${fact.unit}` : "";
        const name = `${fact.names[0] ?? fact.codes[0] ?? "unnamed"}${unit}`.slice(0, LONGEST_NAME);
        const kind = kinds.get(`${fault} ${name}`) ?? { name, fault, rows: 0, example: rowId(fact) };
        kind.rows++;
        if (kinds.size < MOST_KINDS) kinds.set(`${fault} ${name}`, kind);
      }
    },

    summary(): FactSummary | undefined {
      const commonest = [...kinds.values()].sort((a, b) => b.rows - a.rows).slice(0, KINDS_LISTED);
      return counts.rows > 0 ? { ...counts, commonest } : undefined;
    },
  };
}

/** It names places only: what a row says stays out of logs. */
export function describeUnread({ rows, notUnderstood, commonest }: FactSummary): string {
  const examples = commonest
    .slice(0, KINDS_WARNED_OF)
    .map(({ fault, rows, example }) => `${example} (${fault}, ${rows} like it)`);
  return `${notUnderstood} of ${rows} rows of facts were not understood, such as ${examples.join(", ")}. manifest.json names the commonest.`;
}
