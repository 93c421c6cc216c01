import { cached } from "../../../platform/collections.js";
import type { Criterion, QuestionRule, Rule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { OPPOSITE, type Outcome } from "./outcome.js";

const partsOf = (rule: Rule): Rule[] => ("rules" in rule ? rule.rules : "rule" in rule ? [rule.rule] : []);

const questionsIn = (rule: Rule): QuestionRule[] =>
  rule.kind === "question" ? [rule] : partsOf(rule).flatMap(questionsIn);

const questions = new WeakMap<Criterion, QuestionRule[]>();

/** The questions in words that are leaves of a criterion's rule. */
export const questionsOf = (criterion: Criterion): QuestionRule[] =>
  cached(questions, criterion, () => (criterion.rule ? questionsIn(criterion.rule) : []));

const criteria = new WeakMap<QuestionRule, Criterion>();

/** A leaf as a criterion of its own, which is how selectors and the account of unread text take a question. */
export function asCriterion(leaf: QuestionRule, whole: Criterion): Criterion {
  const { question, sets } = leaf;
  return cached(criteria, leaf, () => ({ ...whole, question, sets, rule: undefined, inverted: false }));
}

/** Whether some answers to its open questions would give a rule this outcome, be it only by the record's silence. */
function mayBecome(goal: Answer, rule: Rule, { answer, ifAbsent, open, parts = [] }: Outcome): boolean {
  if (!open) return answer === goal || ifAbsent === goal;
  if (rule.kind === "not") return mayBecome(OPPOSITE[goal], rule.rule, parts[0]);
  if (rule.kind !== "atLeast") return true;
  const willing = rule.rules.filter((part, at) => mayBecome(goal, part, parts[at])).length;
  return goal === "met" ? willing >= rule.count : willing > parts.length - rule.count;
}

function questionsToward(goal: Answer, rule: Rule, outcome: Outcome): QuestionRule[] {
  const { open, parts = [] } = outcome;
  if (!open || !mayBecome(goal, rule, outcome)) return [];
  if (rule.kind === "question") return [rule];
  const partGoal = rule.kind === "not" ? OPPOSITE[goal] : goal;
  return partsOf(rule).flatMap((part, at) => questionsToward(partGoal, part, parts[at]));
}

/** The open questions whose answers can still change a rule's outcome, in the protocol's order. */
export function questionsThatMatter(rule: Rule, outcome: Outcome): QuestionRule[] {
  const useful = [...questionsToward("met", rule, outcome), ...questionsToward("not met", rule, outcome)];
  return questionsIn(rule).filter((question) => useful.includes(question));
}
