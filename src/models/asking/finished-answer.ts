import { wholeJson } from "../../platform/json.js";
import { withoutReasoning } from "../reasoning.js";
import { splitAtBrackets } from "./find-json.js";
import { takesBack } from "./takes-back.js";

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
