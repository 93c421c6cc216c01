import { withoutReasoning } from "../models/reasoning.js";
import { wholeJson } from "../models/whole-json.js";
import { splitAtBrackets } from "./find-json.js";

/** How a last line looks when it was cut. */
const LOOSE_ENDS = [
  /[,;:=&]$|\.\.\.$|…$/,
  /\s(?:and|or|but|the|because|however|although|unless|whether|than|that|which|of|with|is|are)$/,
  /^(?:[-*•]|\d+[.)])$/,
  // A bracket, tag or quote that is still open. The marks in 5'10" and "Crohn's" open nothing.
  /\([^()]*$|<[|/]?(?:[a-z][\w:|]*)?$/i,
  /(?:^|[\s:=])(?:"[^"]*|'[^']*|“[^”]*)$/,
];

function isUnfinished(answer: string): boolean {
  const parts = splitAtBrackets(answer);
  if (!parts) return true;
  const tail = parts.between.at(-1) ?? "";
  const isInFence = answer.split("```").length % 2 === 0;
  if (isInFence && !/^[\s`]*$/.test(tail)) return true;
  // As in '{"answer": "no"} Wait, she'.
  if (parts.bracketed.some((part) => part.includes("{")) && /\p{L}$/u.test(tail)) return true;
  const lastLine = parts.between.join("[]").split("\n").at(-1) ?? "";
  return lastLine.split("**").length % 2 === 0 || LOOSE_ENDS.some((end) => end.test(lastLine.trim()));
}

/**
 * The part of a reply that a task may read. Undefined if it is empty, all reasoning, or stops part-way: servers report
 * some cut replies as finished, and `"answer": "no` may have been going to be "no mention".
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
