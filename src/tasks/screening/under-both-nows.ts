import { isoFromDay } from "../../text/day.js";
import type { Chart } from "./chart.js";
import { countsAgainst, type Decision, distinct } from "./decision.js";
import type { Criterion, Rule } from "./protocol/protocol.js";
import type { Part } from "./verdict.js";

const OF_TIME =
  /(?<![a-z])(?:(?:hour|hr|day|week|wk|month|mo|year|yr)s?|\d+ ?[dhwy]|within|since|ago|last|(?:recent|current|present|active|acute|new)(?:ly)?|now|today|ongoing|still|aged?|old(?:er)?|younger|adults?)\b/i;
/** A state that passes, or a time that is set by the trial. */
const OF_STATE =
  /\b(?:(?:is|are) (?:the patient|s?he|they)|on|tak(?:es|ing)|us(?:e|es|ing)|(?:receiv|requir|undergo|await|plann|schedul|pregnan|enrol|randomi)\w*|(?:un)?(?:stable|controlled|treated|resolved)|past|prior to|before|after|during|screening|baseline)\b/i;

function isTimed(rule: Rule): boolean {
  if (rule.kind === "question") return mayTurnOnNow(rule);
  if ("rule" in rule) return isTimed(rule.rule);
  if ("rules" in rule) return rule.rules.some(isTimed);
  if (rule.kind === "mention" && (rule.current || rule.happenedWithin)) return true;
  return rule.kind === "age" || rule.kind === "medication" || ("within" in rule && rule.within !== undefined);
}

/** Whether a model's answer may depend on the date. It reads the question, which may say more than the rule does. */
export function mayTurnOnNow({ rule, question, sets }: Pick<Criterion, "rule" | "question" | "sets">): boolean {
  if (OF_TIME.test(question)) return true;
  if (rule) return isTimed(rule);
  const namesDrug = sets.some(({ roots }) => roots.some(({ group }) => group === "drug"));
  return sets.length === 0 || namesDrug || OF_STATE.test(question);
}

function effectOf(decision: Decision, criterion: Criterion): "against" | "open" | "passes" {
  const { verdict, evidence, open } = decision;
  if (countsAgainst(criterion, decision)) return "against";
  const isSilent = verdict === "unknown" && criterion.kind === "exclusion" && evidence.length === 0;
  return !open && (isSilent || verdict.endsWith("met")) ? "passes" : "open";
}

function underBoth(today: Part, then: Part, newest: string): Part {
  const parts = today.parts?.map((part, at) => {
    const other = then.parts?.[at] ?? part;
    return other.verdict === part.verdict ? part : underBoth(part, other, newest);
  });
  return {
    verdict: "unknown",
    decidedBy: then.decidedBy === "model" ? "model" : "rules",
    reason:
      `it depends on whether the dates were shifted: ${then.verdict} as of the newest record, ${newest} ` +
      `(${then.reason}), and ${today.verdict} as of today (${today.reason})`,
    evidence: distinct([...today.evidence, ...then.evidence]),
    parts,
  };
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
  return { ...underBoth(today, then, isoFromDay(shifted.now)), open: true };
}
