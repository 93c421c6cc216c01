import type { CitedRecord } from "../ranking/cite-record.js";
import type { AppliedDecision, Decision } from "../ranking/decision.js";
import { effectOf, type Findings, type ReportedCriterion, type Standing, standingOf } from "../ranking/standing.js";
import { decisionId } from "./decision-log.js";
import { evidenceHash } from "./evidence-hash.js";

interface ApplyOptions {
  record: CitedRecord;
  /** The last decision on each criterion, in the protocol's order. */
  placed: readonly (Decision | undefined)[];
  criteria: readonly ReportedCriterion[];
}

/** A patient's standing, with the last decision on each criterion in place of the run's verdict. */
export function applyDecisions(findings: Findings, { record, placed, criteria }: ApplyOptions): Standing {
  const [verdicts, effects] = [[...findings.verdicts], [...findings.effects]];
  const decisions: AppliedDecision[] = [];
  for (const [at, criterion] of criteria.entries()) {
    const decision = placed[at];
    if (!decision?.verdict) continue;
    const { verdict } = decision;
    const isStale = decision.evidenceHash !== evidenceHash(criterion, record.verdicts[at], record);
    decisions.push({ ...decision, id: decisionId(decision), criterion: criterion.id, verdict, isStale });
    // A person's verdict counts even where the criterion is only drafted, or waits for the visit.
    if (verdict !== "unknown" && !isStale)
      effects[at] = effectOf({ verdict, evidence: [] }, { ...criterion, reviewed: true, atVisit: false });
    // An old decision and new evidence that disagree settle nothing.
    else if (verdict !== verdicts[at]) effects[at] = "open";
    if (!isStale) verdicts[at] = verdict;
  }
  return standingOf({ ...findings, verdicts, effects }, criteria, decisions);
}
