import { daysBefore, isoFromDay } from "../../../text/day.js";
import type { Chart } from "../chart.js";
import type { Rule } from "../protocol/protocol.js";
import { atLeast, byNewest, negate } from "./combine.js";
import { decideAge } from "./decide-age.js";
import { decideAllergy } from "./decide-allergy.js";
import { decideMeasurement } from "./decide-measurement.js";
import { decideMedication } from "./decide-medication.js";
import { decideMention } from "./decide-mention.js";
import { decideResult } from "./decide-result.js";
import { decideSex } from "./decide-sex.js";
import { type Outcome, yieldsTo } from "./outcome.js";
import { describeWindow, STALE_AFTER } from "./timing.js";
import { withUnread } from "./with-unread.js";

function decideByKind(chart: Chart, rule: Rule): Outcome {
  switch (rule.kind) {
    case "mention":
      return decideMention(chart, rule);
    case "medication":
      return decideMedication(chart, rule);
    case "allergy":
      return decideAllergy(chart, rule);
    case "measurement":
      return decideMeasurement(chart, rule);
    case "result":
      return decideResult(chart, rule);
    case "age":
      return decideAge(chart, rule.range);
    case "sex":
      return decideSex(chart, rule.sex);
    case "not": {
      const part = decide(chart, rule.rule);
      return { ...negate(part), parts: [part] };
    }
    case "atLeast":
      return atLeast(
        rule.count,
        rule.rules.map((part) => decide(chart, part)),
      );
    case "newest":
      return byNewest(rule.rules.map((part) => decide(chart, part)));
  }
}

/** "No diabetes", written years ago, says nothing of the time since, and so rules nobody out. */
function withoutStaleDenial(result: Outcome, chart: Chart, rule: Rule): Outcome {
  const isDenial =
    rule.kind === "medication" || rule.kind === "allergy" || (rule.kind === "mention" && !rule.happenedWithin);
  if (!isDenial || result.answer !== "not met") return result;
  const oldest = isoFromDay(daysBefore(chart.now, STALE_AFTER));
  if (result.evidence.some(({ note: { date } }) => date === undefined || date >= oldest)) return result;
  return {
    ...result,
    answer: "unknown",
    reason: `${result.reason}, but only in notes from before ${describeWindow(STALE_AFTER)}`,
  };
}

export function decide(chart: Chart, rule: Rule): Outcome {
  const result = withUnread(withoutStaleDenial(decideByKind(chart, rule), chart, rule), chart, rule);
  if (!rule.default || !yieldsTo(result, rule.default)) return result;
  return { answer: rule.default, ifAbsent: rule.default, reason: result.reason, evidence: [], parts: result.parts };
}
