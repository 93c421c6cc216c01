import { loadWordLists } from "../../../text/load-phrase-table.js";
import { type Criterion, leavesOf, type Rule } from "./protocol.js";

export const { anyOf, phrases } = loadWordLists("criteria-wording.tsv");

/** Finds any phrase of a list, as whole words in any case. */
export const wordsIn = (list: string): RegExp => new RegExp(String.raw`\b${anyOf(list)}\b`, "i");

const OF_TIME = new RegExp(String.raw`(?<![a-z])(?:${anyOf("time")}|\d+ ?[dhwy])\b`, "i");
const OF_STATE = new RegExp(String.raw`\b(?:${anyOf("state")}\b|${anyOf("state stem")})`, "i");

function isTimed(leaf: Rule): boolean {
  if (leaf.kind === "question") return mayTurnOnNow(leaf);
  if (leaf.kind === "mention" && (leaf.current || leaf.happenedWithin)) return true;
  return leaf.kind === "age" || leaf.kind === "medication" || ("within" in leaf && leaf.within !== undefined);
}

/** Whether a model's answer may depend on the date. It reads the question, which may say more than the rule does. */
export function mayTurnOnNow({ rule, question, sets }: Pick<Criterion, "rule" | "question" | "sets">): boolean {
  if (OF_TIME.test(question)) return true;
  if (rule) return leavesOf(rule).some(isTimed);
  const namesDrug = sets.some(({ roots }) => roots.some(({ group }) => group === "drug"));
  return sets.length === 0 || namesDrug || OF_STATE.test(question);
}

const NUMBER = String.raw`(?<![\p{L}\d.,])\d+(?:[.,]\d+)*`;

/** The 7 of "over 7" and of "7 to 10" is a limit. The 2 of "type 2" is part of a name. */
const LIMIT = new RegExp(
  String.raw`(?<=(?:[<>≤≥=]|\d\s*[-–]|\b${anyOf("before limit")})\s*)${NUMBER}` +
    String.raw`|${NUMBER}(?=\s*(?:%|[-–]\s*\d|to\b))|${NUMBER}\s*(?:hour|day|week|month|year)s?\b`,
  "gu",
);

const FILLER = new Set(phrases("filler"));

function wordsOf(question: string): string[] {
  const words = question
    .toLowerCase()
    .replace(LIMIT, " ")
    .match(/[\p{L}\d]+|[<>≤≥+]/gu);
  return (words ?? []).filter((word) => !FILLER.has(word));
}

/**
 * "MI within 6 months" and "MI in the past 3 months" are `alike`. One of "Hypertension" and "Pulmonary hypertension"
 * `adds words`, which may or may not change its subject. "Hepatitis B" and "Hepatitis C" are `different`.
 */
export function compareQuestions(one: string, other: string): "alike" | "adds words" | "different" {
  const [fewer, more] = [wordsOf(one), wordsOf(other)].sort((a, b) => a.length - b.length);
  if (fewer.length === 0 || fewer.some((word) => !more.includes(word))) return "different";
  return fewer.join() === more.join() ? "alike" : "adds words";
}
