import pLimit from "p-limit";
import { wholeJson } from "../../platform/json.js";
import { finishedAnswer } from "../asking/finished-answer.js";
import { stripBoilerplate } from "../asking/split-list.js";
import {
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  DRY_RUN,
  estimatePromptTokens,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";
import type { ModelOptions } from "../model-options.js";
import { hasReasoning } from "../reasoning.js";
import { withBreaker, withBudget, withPacing, withRetries, withTimeout } from "../wrappers.js";
import { addCall, type ModelSummary } from "./model-summary.js";
import type { RunStore } from "./run-store.js";

const MOST_WORDS = 6;
const DELIBERATION = /[{?]|[.!] +\p{L}|\b(?:hm+|wait|maybe|perhaps|probably|might|let|we|so|but|if|user)\b|^I\b/iu;

/** Stored in `error` beside a doubtful reply, to show that the checks on a live reply passed it. */
const CHECKED = "the reply is in free words";

/**
 * Whether a reply's text leaves it open that it is reasoning, or was cut. Version 0.2.0 stored an endpoint's reasoning
 * field, and a reply that stopped at its limit, just as it stored an answer.
 */
function isDoubtful(reply: ChatReply, request: ChatRequest, { source }: ModelSummary): boolean {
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
        throw new ModelError(
          "the stored reply may be reasoning or cut off, and an offline run cannot ask again",
          last.reply,
        );
      }
      throw new ModelError(
        last?.error ?? "offline, and the run store has no reply from this model to this prompt",
        last?.reply,
      );
    },
  };
}

/** Stores and counts each attempt the moment that it ends, so that a kill loses only the calls in flight. */
function withRecording(model: ChatModel, store: RunStore, summary: ModelSummary): ChatModel {
  return {
    name: model.name,
    async complete(request) {
      const reply = await model.complete(request).catch((error) => {
        if (!(error instanceof ModelError)) throw error;
        const outcome = error instanceof TooLongError ? "too long" : "failed";
        store.record(request, { outcome, error: error.message, reply: error.reply });
        addCall(summary, error.reply);
        throw error;
      });
      store.record(request, { outcome: "replied", error: isDoubtful(reply, request, summary) ? CHECKED : null, reply });
      addCall(summary, reply);
      if (request.accepts?.(reply.text) === false) throw new UnusableReplyError(reply);
      return reply;
    },
  };
}

/** A model with everything that a live call passes through, from the inside out. */
export function wrapModel(
  opened: ChatModel,
  store: RunStore,
  summary: ModelSummary,
  options: ModelOptions & { concurrency: number; timeout: number },
): ChatModel {
  const paced = withPacing(withRecording(withTimeout(opened, options.timeout), store, summary), options);
  const budgeted = options.tokenBudget === undefined ? paced : withBudget(paced, options.tokenBudget);
  // First come, first served, which keeps a record's questions together for the server's prefix cache.
  const limit = pLimit(options.concurrency);
  return withBreaker(
    withRetries({ name: opened.name, complete: (request) => limit(() => budgeted.complete(request)) }),
  );
}

/** Stands in for the model in a dry run. It counts each prompt, and each reply at its limit, and answers none. */
export function dryRunModel(summary: ModelSummary, onRequest: (request: ChatRequest) => void): ChatModel {
  return {
    name: summary.name,
    async complete(request) {
      addCall(summary, { promptTokens: estimatePromptTokens(request), replyTokens: request.maxReplyTokens });
      onRequest(request);
      throw new ModelError(DRY_RUN);
    },
  };
}
