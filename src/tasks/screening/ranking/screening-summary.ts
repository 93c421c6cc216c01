import type { RecordFailure } from "../verdict.js";
import type { Deceased } from "../vital-status.js";
import type { Totals } from "./create-tally.js";
import type { ReportedCriterion, Standing } from "./standing.js";

export interface ReportedProtocol {
  name: string;
  hash: string;
  criteria: readonly ReportedCriterion[];
}

export interface ScreeningSummary extends Totals {
  protocol: ReportedProtocol;
  /** Every patient, best first. */
  cohort: Standing[];
  /** Not screened, and so neither in `cohort` nor in `counts`. */
  deceased: readonly Deceased[];
  failures: readonly RecordFailure[];
  /** The path of report.html. */
  report: string;
}
