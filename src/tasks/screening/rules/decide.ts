import { daysBefore, isoFromDay } from "../../../text/day.js";
import { ageOf, sexOf } from "../../../timeline/demographics.js";
import type { Unread } from "../../../timeline/event.js";
import { type Chart, describeWindow, STALE_AFTER } from "../chart.js";
import { describeInterval, type Interval, liesIn } from "../interval.js";
import type { QuestionRule, Rule } from "../protocol/protocol.js";
import { unreadForLeaf } from "../unread.js";
import { decideAllergy } from "./decide-allergy.js";
import { decideMeasurement } from "./decide-measurement.js";
import { decideMedication } from "./decide-medication.js";
import { decideMention } from "./decide-mention.js";
import { decideResult } from "./decide-result.js";
import { atLeast, byNewest, negate, type Outcome, outcome, silence, yieldsTo } from "./outcome.js";

function decideAge(chart: Chart, range: Interval): Outcome {
  const { at, evidence } = ageOf(chart);
  if (evidence.length === 0) return silence("no age found");
  if (!at) return outcome("unknown", "the notes disagree on the patient's age", evidence);
  const [least, most] = at({ earliest: chart.now, latest: chart.now });
  const closed = (low: number, high: number) => ({ low, high, lowOpen: false, highOpen: false });
  const completed = closed(Math.floor(least), Math.floor(most));
  // Months differ in length, so an age within a few days of a limit in months is left open.
  const exact = closed(Math.floor(least * 100) / 100, Math.ceil(most * 100) / 100);
  // Each limit has its own unit: from 0.5 to 17 takes in the whole of the 18th year.
  const isWhole = (limit: number) => !Number.isFinite(limit) || Number.isInteger(limit);
  const answers = [
    liesIn(isWhole(range.low) ? completed : exact, { ...range, high: Infinity, highOpen: false }),
    liesIn(isWhole(range.high) ? completed : exact, { ...range, low: -Infinity, lowOpen: false }),
  ];
  const answer = (["not met", "unknown"] as const).find((worst) => answers.includes(worst)) ?? "met";
  const shown = isWhole(range.low) && isWhole(range.high) ? completed : exact;
  return outcome(answer, `age is ${describeInterval(shown)}, and the limit ${describeInterval(range)}`, evidence);
}

function decideSex(chart: Chart, wanted: "female" | "male"): Outcome {
  const { value, evidence } = sexOf(chart);
  if (evidence.length === 0) return silence("no sex found");
  if (!value) return outcome("unknown", "the notes disagree on the patient's sex", evidence);
  return outcome(value === wanted ? "met" : "not met", `the patient is ${value}`, evidence);
}

const datesOf = ({ evidence }: Outcome) => evidence.map(({ note }) => note.date ?? "");

/** What a rule that has no parts found, weighed against what could not be read. */
function withUnread(result: Outcome, chart: Chart, rule: Rule): Outcome {
  const { answer, evidence, restsOnSilence } = result;
  const all = unreadForLeaf(chart, rule);
  if (all.length === 0) return result;
  if (answer === "unknown") return { ...result, unread: all };
  if (!("set" in rule)) return result;

  const lastQuoted = datesOf(result).sort().at(-1) ?? "";
  const isLater = ({ evidence: { note } }: Unread) => (note.date ?? "9") > lastQuoted && !isQuoted(note);
  const isQuoted = (note: Unread["evidence"]["note"]) => evidence.some((quote) => quote.note === note);
  const isValue = rule.kind === "measurement" || rule.kind === "result";
  // An unread diagnosis cannot change a lab value, and nothing unread can undo a mention that was found.
  const unread = all.filter((part) => {
    if (isValue) return part.of !== "condition" && (restsOnSilence ? !isQuoted(part.evidence.note) : isLater(part));
    return answer === "not met";
  });
  if (unread.length === 0) return result;
  const isOpen = restsOnSilence && unread.some((part) => !isQuoted(part.evidence.note));
  return isOpen ? { ...result, answer: "unknown", ifAbsent: "unknown", unread } : { ...result, unread };
}

type ChartRule = Exclude<Rule, { kind: "question" | "not" | "atLeast" | "newest" }>;

/** What is known so far of a question in words. */
type Answers = (question: QuestionRule) => Outcome;

function decideLeaf(chart: Chart, rule: ChartRule): Outcome {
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
  }
}

/** "No diabetes", written years ago, says nothing of the time since, and so rules nobody out. */
function withoutStaleDenial(result: Outcome, chart: Chart, rule: Rule): Outcome {
  const isDenial =
    rule.kind === "medication" || rule.kind === "allergy" || (rule.kind === "mention" && !rule.happenedWithin);
  if (!isDenial || result.answer !== "not met") return result;
  const oldest = isoFromDay(daysBefore(chart.now, STALE_AFTER));
  if (result.evidence.some(({ note: { date } }) => date === undefined || date >= oldest)) return result;
  const reason = `${result.reason}, but only in notes from before ${describeWindow(STALE_AFTER)}`;
  return { ...result, answer: "unknown", reason };
}

function decideWithoutDefault(chart: Chart, rule: Rule, answers: Answers): Outcome {
  if (rule.kind === "question") return answers(rule);
  if (rule.kind === "not") {
    const part = decide(chart, rule.rule, answers);
    return { ...negate(part), failed: false, parts: [part] };
  }
  if (!("rules" in rule)) return withUnread(withoutStaleDenial(decideLeaf(chart, rule), chart, rule), chart, rule);
  const parts = rule.rules.map((part) => decide(chart, part, answers));
  return rule.kind === "newest" ? byNewest(parts) : atLeast(rule.count, parts);
}

/** A rule's outcome, with those of its parts. */
export function decide(chart: Chart, rule: Rule, answers: Answers): Outcome {
  const result = decideWithoutDefault(chart, rule, answers);
  if (!rule.default || !yieldsTo(result, rule.default)) return result;
  return { answer: rule.default, ifAbsent: rule.default, reason: result.reason, evidence: [], parts: result.parts };
}
