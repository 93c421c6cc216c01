import { wholeJson } from "../../platform/json.js";
import { finishedAnswer } from "../asking/finished-answer.js";
import { stripBoilerplate } from "../asking/split-list.js";
import {
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";
import { hasReasoning } from "../reasoning.js";
import { addCall, type ModelSummary } from "./model-summary.js";
import type { RunStore } from "./run-store.js";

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

/** Answers from the store where it can, and asks a question that several items share only once. */
export function withReplay(model: ChatModel, store: RunStore, summary: ModelSummary): ChatModel {
  const inFlight = new Map<string, Promise<ChatReply>>();

  async function complete(request: ChatRequest): Promise<ChatReply> {
    const calls = store.callsFor(request);
    const answer = calls.find(
      ({ outcome, error, reply }) =>
        outcome === "replied" &&
        reply &&
        request.accepts?.(reply.text) !== false &&
        (error === CHECKED || !isDoubtful(reply, request, summary)),
    );
    if (answer?.reply) {
      addCall(summary.replayed, answer.reply);
      return answer.reply;
    }
    if (request.divisible && calls.some(({ outcome }) => outcome === "too long"))
      throw new TooLongError("it was too long before");
    const key = store.keyOf(request);
    const pending = inFlight.get(key) ?? model.complete(request).finally(() => inFlight.delete(key));
    inFlight.set(key, pending);
    return pending;
  }

  return { name: model.name, complete };
}

/** Stands in for the model offline: a question with no stored answer fails as it last did. */
export function offlineModel(name: string, store: RunStore): ChatModel {
  return {
    name,
    async complete(request) {
      const last = store.callsFor(request).at(-1);
      if (last?.outcome === "replied" && last.reply) {
        if (request.accepts?.(last.reply.text) === false) throw new UnusableReplyError(last.reply);
        throw new ModelError("the stored reply may be reasoning or cut off: ask again without `offline`", last.reply);
      }
      throw new ModelError(
        last?.error ?? "offline, and the run store has no reply from this model to this prompt",
        last?.reply,
      );
    },
  };
}
