import type { InputFailure } from "../../../input/note.js";
import type { Verdict } from "../verdict.js";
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
  failures: readonly InputFailure[];
  /** The path of report.html. */
  report: string;
}

/** How many patients got each verdict, a row for each criterion. `failed` and `not asked` appear only if they occur. */
export function tallyVerdicts({ protocol, cohort }: ScreeningSummary): { names: string[]; rows: number[][] } {
  const rare = (["failed", "not asked"] as const).filter((name) =>
    cohort.some(({ verdicts }) => verdicts.includes(name)),
  );
  const names: Verdict["verdict"][] = ["met", "not met", "unknown", ...rare];
  const rows = protocol.criteria.map(() => names.map(() => 0));
  for (const { verdicts } of cohort) for (const [at, row] of rows.entries()) row[names.indexOf(verdicts[at])]++;
  return { names, rows };
}
