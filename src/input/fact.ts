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
export interface Fact extends FactResult {
  file: string;
  line: number;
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
  onset?: { earliest: string; latest: string };
  /** When a drug's supply or a condition ended, as YYYY-MM-DD. */
  end?: string;
}
