import type { InputFailure } from "../../../input/note.js";
import { counted } from "../../../platform/format.js";
import type { RecordFailure } from "../verdict.js";
import type { Deceased } from "../vital-status.js";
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

/** What one criterion does to the cohort. */
interface FunnelStep {
  criterion: string;
  /** Ruled out by it, and by none before it in the protocol. */
  removed: number;
  remaining: number;
  /** Ruled out by it and by nothing else: those whom dropping it would bring back. */
  alone: number;
  /** Still in the running, and waiting for someone to settle it. */
  toCheck: number;
}

const NO_COUNTS = {
  patients: 0,
  eligible: 0,
  possible: 0,
  ineligible: 0,
  incomplete: 0,
  failedVerdicts: 0,
  decisions: 0,
  staleDecisions: 0,
  /** Lines of decisions.jsonl that are damaged. */
  unreadableDecisions: 0,
  /** Those whose criterion is gone. */
  orphanedDecisions: 0,
};

export interface Totals {
  counts: typeof NO_COUNTS;
  funnel: FunnelStep[];
}

/** A cohort's totals. Counting a patient -1 times takes them out, so a decision needs no recount of everyone. */
export function createTally(criteria: readonly ReportedCriterion[], unapplied: Partial<Totals["counts"]>) {
  const counts = { ...NO_COUNTS, ...unapplied };
  const steps = criteria.map(({ id }) => ({ criterion: id, removed: 0, alone: 0, toCheck: 0 }));
  return {
    count({ status, incomplete, verdicts, effects, decisions }: Standing, times: 1 | -1): void {
      counts.patients += times;
      counts[status] += times;
      if (incomplete) counts.incomplete += times;
      counts.decisions += times * decisions.length;
      for (const { isStale } of decisions) if (isStale) counts.staleDecisions += times;
      for (let at = 0; at < steps.length; at++) {
        if (verdicts[at] === "failed") counts.failedVerdicts += times;
        if (status !== "ineligible" && (effects[at] === "open" || effects[at] === "flags")) steps[at].toCheck += times;
      }
      if (status !== "ineligible") return;
      const first = effects.indexOf("rules out");
      steps[first].removed += times;
      if (effects.lastIndexOf("rules out") === first) steps[first].alone += times;
    },
    totals(): Totals {
      let remaining = counts.patients;
      const funnel = steps.map((step) => {
        remaining -= step.removed;
        return { ...step, remaining };
      });
      return { counts: { ...counts }, funnel };
    },
  };
}

/** Whether input was set aside without naming its patient. */
export function hasUntracedLoss(failures: readonly InputFailure[]): boolean {
  return failures.some(({ patient }) => patient === undefined);
}

/** What a reader must know before trusting the ranking. */
export function cautions({ protocol, counts, deceased, failures }: ScreeningSummary): string[] {
  const unreviewed = protocol.criteria.filter(({ reviewed, atVisit }) => reviewed === false && !atVisit).length;
  const partlyRead = failures.filter(({ partlyRead }) => partlyRead).length;
  return [
    unreviewed > 0 &&
      `Criteria not yet reviewed: ${unreviewed}. They flag patients and lower ranks, but make nobody ineligible until the protocol says "reviewed: true".`,
    deceased.length > 0 &&
      `Not screened, as recorded dead: ${counted(deceased.length, "patient")}, listed at the end of cohort.csv.`,
    counts.incomplete > 0 &&
      `Notes could not be read for ${counted(counts.incomplete, "patient")}, ranked as possible whatever the verdicts.`,
    partlyRead > 0 &&
      `Codes or passages could not be read for ${counted(partlyRead, "patient")}. The criteria that they may bear on are left to check.`,
    hasUntracedLoss(failures) &&
      "Input was set aside without saying whose it was, so any record may be incomplete. Mend it and run again.",
    counts.failedVerdicts > 0 &&
      `${counted(counts.failedVerdicts, "verdict")} failed. A failed verdict rules nobody out.`,
    counts.staleDecisions > 0 &&
      `The evidence has changed under ${counted(counts.staleDecisions, "decision")}, which someone should make again.`,
    counts.orphanedDecisions > 0 &&
      `Not applied, as the criterion is no longer found in the protocol: ${counted(counts.orphanedDecisions, "decision")}, kept in decisions.jsonl.`,
    counts.unreadableDecisions > 0 &&
      `Not applied, as damaged or from a later Chartsift: ${counted(counts.unreadableDecisions, "line")} of decisions.jsonl.`,
  ].filter((caution) => caution !== false);
}
