import type { ReportedCriterion, Standing, Status } from "./standing.js";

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

/** Lines of decisions.jsonl that are not applied: damaged ones, and those whose criterion is gone. */
type Unapplied = Record<"unreadableDecisions" | "orphanedDecisions", number>;

export interface Totals {
  counts: Record<"patients" | Status | "incomplete" | "failedVerdicts" | "decisions" | "staleDecisions", number> &
    Unapplied;
  funnel: FunnelStep[];
}

/** A cohort's totals. Counting a patient -1 times takes them out, so a decision needs no recount of everyone. */
export function createTally(criteria: readonly ReportedCriterion[], unapplied: Unapplied) {
  const counts = {
    patients: 0,
    eligible: 0,
    possible: 0,
    ineligible: 0,
    incomplete: 0,
    failedVerdicts: 0,
    decisions: 0,
    staleDecisions: 0,
  };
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
      return { counts: { ...counts, ...unapplied }, funnel };
    },
  };
}
