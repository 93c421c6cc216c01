import { isoFromDay } from "../../text/day.js";
import type { Chart } from "./chart.js";
import { countsAgainst, type Decision, distinct } from "./decision.js";
import type { Criterion } from "./protocol/protocol.js";

function effectOf(decision: Decision, criterion: Criterion): "against" | "open" | "passes" {
  const { verdict, evidence, open } = decision;
  if (countsAgainst(criterion, decision)) return "against";
  const isSilent = verdict === "unknown" && criterion.kind === "exclusion" && evidence.length === 0;
  return !open && (isSilent || verdict.endsWith("met")) ? "passes" : "open";
}

/**
 * Nobody can tell an old record from one whose dates were shifted into the past. This is the decision for a criterion
 * that comes out differently for the two, or undefined if it does not.
 */
export function whereNowsDiffer(
  today: Decision,
  then: Decision,
  criterion: Criterion,
  shifted: Chart,
): Decision | undefined {
  if (then.verdict === "failed") return then;
  if (effectOf(today, criterion) === effectOf(then, criterion)) return undefined;
  return {
    verdict: "unknown",
    decidedBy: then.decidedBy === "model" ? "model" : "rules",
    reason:
      `it depends on whether the dates were shifted: ${then.verdict} as of the newest record, ${isoFromDay(shifted.now)} ` +
      `(${then.reason}), and ${today.verdict} as of today (${today.reason})`,
    evidence: distinct([...today.evidence, ...then.evidence]),
    open: true,
  };
}
