import type { DateBounds, RowPlace } from "./note.js";
import { saysWithdrawn } from "./withdrawn.js";

export type FactKind = "result" | "condition" | "medication" | "allergy" | "procedure";

/** "past" was true at some time, and may be still. A "void" row was entered in error or cancelled. */
export type FactStatus = "active" | "past" | "ended" | "planned" | "unconfirmed" | "refuted" | "void";

export interface FactResult {
  /** As written: "1.8", "<0.1", "Non-reactive". */
  value?: string;
  unit?: string;
  /** The reference range: "0.6-1.3". */
  range?: string;
}

/** A row of a table of results, diagnoses, drugs, allergies or procedures. */
export interface Fact extends RowPlace, FactResult {
  /** Where the table does not say, the concept's group does. */
  kind?: FactKind;
  /** A FHIR resource's type and id, since one line may hold a whole bundle. */
  resource?: string;
  /** As `SYSTEM|code`, or bare where the table names no system. */
  codes: string[];
  /** What the row calls it, best first. */
  names: string[];
  status?: FactStatus;
  /** When it was measured, recorded or started, as YYYY-MM-DD. */
  date?: string;
  /** When it began or was done, where the row says so apart from `date`. */
  onset?: DateBounds;
  /** When a drug's supply or a condition ended, as YYYY-MM-DD. */
  end?: string;
}

const STATUSES: Record<FactStatus, string> = {
  active: "active current ongoing taking confirmed verified recurrence relapse inprogress final chronic",
  past: "inactive remission history historical past onhold held expired",
  ended: "stopped discontinued completed ended resolved",
  planned: "planned intended draft scheduled proposal plan preparation",
  unconfirmed: "",
  refuted: "refuted ruledout nottaken",
  void: "notdone",
};

const statusByWord = new Map(
  Object.entries(STATUSES).flatMap(([status, words]) => words.split(" ").map((word) => [word, status as FactStatus])),
);

/** A word that is not known leaves the row in doubt. A result stands unless it is void, whatever its lab calls it. */
export function readStatus(word: string | undefined, kind: FactKind | undefined): FactStatus | undefined {
  if (saysWithdrawn(word)) return "void";
  const status = word ? (statusByWord.get(word.toLowerCase().replace(/[^a-z]/g, "")) ?? "unconfirmed") : undefined;
  if (kind === "result") return status === "void" ? status : undefined;
  return kind === "procedure" && status === "ended" ? undefined : status;
}

export function rangeOf(low: unknown, high: unknown): string | undefined {
  if (low === undefined) return high === undefined ? undefined : `<=${high}`;
  return high === undefined ? `>=${low}` : `${low}-${high}`;
}

export const present = (...values: (string | undefined)[]): string[] => [
  ...new Set(values.filter((value) => value !== undefined)),
];
