import pLimit from "p-limit";
import {
  type ChatModel,
  type ChatRequest,
  DRY_RUN,
  estimatePromptTokens,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";
import type { ModelOptions } from "../model-options.js";
import { withBreaker, withBudget, withPacing, withRetries, withTimeout } from "../wrappers.js";
import { addCall, type ModelSummary } from "./model-summary.js";
import type { RunStore } from "./run-store.js";
import { CHECKED, isDoubtful } from "./with-replay.js";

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
