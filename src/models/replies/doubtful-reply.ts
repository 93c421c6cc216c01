import { finishedAnswer } from "../asking/finished-answer.js";
import { stripBoilerplate } from "../asking/split-list.js";
import type { ChatReply, ChatRequest } from "../chat-model.js";
import { hasReasoning } from "../reasoning.js";
import { wholeJson } from "../whole-json.js";
import type { ModelSummary } from "./model-summary.js";

const MOST_WORDS = 6;
const DELIBERATION = /[{?]|[.!] +\p{L}|\b(?:hm+|wait|maybe|perhaps|probably|might|let|we|so|but|if|user)\b|^I\b/iu;

/** Stored in `error` beside a doubtful reply, to show that the checks on a live reply passed it. */
export const CHECKED = "the reply is in free words";

/**
 * Whether a reply's text leaves it open that it is reasoning, or was cut. Version 0.2.0 stored an endpoint's reasoning
 * field, and a reply that stopped at its limit, just as it stored an answer.
 */
export function isDoubtful(reply: ChatReply, request: ChatRequest, { source }: ModelSummary): boolean {
  const answer = finishedAnswer(reply.text);
  if (!/^https?:/.test(source) || !answer) return false;
  const plain = stripBoilerplate(answer, /^here (?:it is|you go)\W*:/i);
  if (wholeJson(plain)) return false;
  if (reply.replyTokens === request.maxReplyTokens) return true;
  if (hasReasoning(reply.text)) return false;
  const lines = plain.split("\n").map((line) => line.trim().replace(/^\d+\. /, ""));
  if (lines.length > 1 && (request.schema || lines.some((line) => line.endsWith(".")))) return true;
  return lines.some((line) => DELIBERATION.test(line) || (line.match(/\p{L}+/gu)?.length ?? 0) > MOST_WORDS);
}
