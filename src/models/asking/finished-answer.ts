import { wholeJson } from "../../platform/json.js";
import { withoutReasoning } from "../reasoning.js";
import { splitAtBrackets } from "./find-json.js";

const SENTENCE_START = String.raw`(?:^|[.!?\n—–])\W{0,8}(?:(?:but|no|oh|okay),? )?`;

const SECOND_THOUGHTS = [
  String.raw`${SENTENCE_START}(?:hm+|actually|maybe|perhaps|or (?:is|was|does|did|not))\b`,
  // Not "Wait-list control" or "correction factor".
  String.raw`${SENTENCE_START}(?:wait|hold on|oops|sorry|correction)(?: ?[,.!:…—–]|\s*(?:\n|$)| (?:-|(?:no|a|I|s?he|it|that|this|the)\b))`,
  String.raw`\b(?:let me|let['’]s|I (?:need to|should|must)) (?:re-?(?:think|check|read|consider|examine|evaluate|vise|do)|think|look|(?:double.)?check|verify|correct|fix)\b`,
  String.raw`(?<!\bif )\b(?:that|this|I|answer|above)(?: is| was| am|['’]s) (?:wrong|incorrect|not (?:right|correct)|mistaken|a mistake)\b`,
  String.raw`\b(?:on (?:second thoughts?|reflection)|my mistake|I (?:misread|made a mistake)|(?:no|or),? rather|(?:corrected|revised) answer)\b`,
  String.raw`\b(?:scratch|ignore|disregard) (?:that|the above|my)\b`,
].map((pattern) => new RegExp(pattern, "i"));

/** Whether the words after an answer withdraw it or go on deliberating. An explanation or a courtesy does neither. */
export const takesBack = (remark: string): boolean => SECOND_THOUGHTS.some((words) => words.test(remark));

/** How a last line looks when it was cut. */
const LOOSE_ENDS = [
  /[,:=&]$|\.\.\.$|…$/,
  /\s(?:and|or|but|the|because|however|although|unless|whether|than|that|which|of|with|is|are)$/,
  /^(?:[-*•]|\d+[.)])$/,
  // A bracket, tag or quote that is still open. The marks in 5'10", "Crohn's" and "the '90s" open nothing.
  /\([^()\]]*$|<[|/]?(?:[a-z][\w:|]*)?$/i,
  /(?:^|[\s:=])(?:"[^"]*|'(?!\d)[^']*|“[^”]*)$/,
];

/** A list by status may end with a heading that has nothing under it. */
const EMPTY_HEADING = /\n\W{0,8}(?:active|discontinued|neither)(?: \w+)?\**:\**$/i;
const OBJECTION = /^\W*(?:but|however|although|unless|or|and$)\b/i;
const LEADS_ON = /:\**$|<[|/]?[\w:|]*$/;

const lastLineOf = (text: string): string => text.slice(text.lastIndexOf("\n") + 1).trim();

function isUnfinished(answer: string): boolean {
  const parts = splitAtBrackets(answer);
  if (!parts) return true;
  const { bracketed, between } = parts;
  const isInFence = answer.split("```").length % 2 === 0;
  if (isInFence && !/^[\s`]*$/.test(between.at(-1) ?? "")) return true;
  const lastLine = lastLineOf(between.join("{}"));
  const isCut = lastLine.split("**").length % 2 === 0 || LOOSE_ENDS.some((end) => end.test(lastLine));
  const lastJson = bracketed.findLastIndex((part) => /^(?:\[\s*)?\{[^}]*:|^\[\s*"/.test(part));
  if (lastJson < 0)
    return (isCut && !EMPTY_HEADING.test(answer)) || takesBack(lastLine.replace(/^.*(?=\banswer(?: is|\W*:))/i, ""));
  // After whole JSON, words may end anywhere, unless they lead on to a second answer.
  const remark = between.slice(lastJson + 1).join("{}");
  return (
    takesBack(remark) || OBJECTION.test(remark) || (/\p{L}/u.test(lastLineOf(remark)) ? LEADS_ON.test(remark) : isCut)
  );
}

/**
 * The part of a reply that a task may read. Undefined if it is empty, all reasoning, taken back, or stops part-way:
 * servers report some cut replies as finished, and `"answer": "no` may have been going to be "no mention".
 */
export function finishedAnswer(reply: string): string | undefined {
  const answer = withoutReasoning(reply);
  return answer && (wholeJson(answer) || !isUnfinished(answer)) ? answer : undefined;
}

/** Every reply reaches its resolver through this. */
export function resolveReply<Result>(reply: string, resolve: (answer: string) => Result | undefined) {
  const answer = finishedAnswer(reply);
  return answer === undefined ? undefined : resolve(answer);
}
