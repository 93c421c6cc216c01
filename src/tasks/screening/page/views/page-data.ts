import type { Audit } from "../../decisions/audit.js";
import type { CitedRecord } from "../../ranking/pack-patient.js";
import type { Standing } from "../../ranking/standing.js";
import type { ReportedProtocol, Totals } from "../../ranking/summary.js";

export const PAGE_SIZE = 25;

/** The totals, which every decision may change. */
export interface Overview extends Totals {
  cautions: string[];
  audit?: Audit;
}

export interface CohortRow extends Standing {
  rank: number;
}

/** A page of the patients who pass a filter. */
export interface Listing {
  total: number;
  offset: number;
  rows: CohortRow[];
}

/** What a decision on one patient changes. */
export interface Update {
  standing: Standing;
  overview: Overview;
}

/** What a page starts with. */
export interface PageData {
  protocol: ReportedProtocol;
  overview: Overview;
  /** A report holds its patients. A served page asks for them. */
  report?: { rows: CohortRow[]; records: CitedRecord[] };
  /** Who decides on a served page, and which run it shows. */
  review?: { reviewer: string; run: string };
}

/** Each field is empty, or narrows the list. */
export interface Filter {
  search: string;
  status: string;
  /** A criterion's place in the protocol and one of `OUTCOMES`, as "3 to check". */
  criterion: string;
  /** One of `REVIEW_STATES`, or "audit" for the sample. */
  review: string;
}

export const OUTCOMES: Record<string, readonly string[]> = {
  against: ["rules out", "flags"],
  "to check": ["open", "flags"],
  passed: ["passes"],
};

export const REVIEW_STATES: Record<string, (standing: Standing) => boolean> = {
  "No decision yet": ({ decisions }) => decisions.length === 0,
  Decided: ({ decisions }) => decisions.length > 0,
  Overridden: ({ decisions }) => decisions.some(({ action }) => action === "override"),
  "Evidence changed": ({ decisions }) => decisions.some(({ isStale }) => isStale),
  "Incomplete record": ({ incomplete }) => incomplete,
};

/** The server of `review` and the offline report both filter by this. */
export function passesFilter({ search, status, criterion, review }: Filter): (standing: Standing) => boolean {
  const sought = search.trim().toLowerCase();
  const holds = (text: string) => text.toLowerCase().includes(sought);
  const [at, outcome] = [Number.parseInt(criterion, 10), criterion.replace(/^\d+ /, "")];
  const effects = Object.hasOwn(OUTCOMES, outcome) ? OUTCOMES[outcome] : undefined;
  const isInState = Object.hasOwn(REVIEW_STATES, review) ? REVIEW_STATES[review] : undefined;
  return (standing) =>
    (!status || standing.status === status) &&
    (!effects || effects.includes(standing.effects[at])) &&
    (!isInState || isInState(standing)) &&
    (!sought || holds(standing.patient) || standing.decisions.some(({ comment, by }) => holds(comment) || holds(by)));
}
