import type { Audit } from "../../decisions/audit.js";
import type { CitedRecord } from "../../ranking/cite-record.js";
import type { Totals } from "../../ranking/create-tally.js";
import type { ReportedProtocol } from "../../ranking/screening-summary.js";
import type { Standing } from "../../ranking/standing.js";

export const PAGE_SIZE = 25;

/** The totals, which every decision may change. */
export interface Overview extends Totals {
  cautions: string[];
  audit?: Audit;
}

export interface Row extends Standing {
  rank: number;
}

/** A page of the patients who pass a filter. */
export interface Listing {
  total: number;
  offset: number;
  rows: Row[];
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
  report?: { rows: Row[]; records: CitedRecord[] };
  /** Who decides on a served page, and which run it shows. */
  review?: { reviewer: string; run: string };
}
