import { type ChatModel, ModelError, TooLongError, UnusableReplyError } from "../chat-model.js";
import { CHECKED, isDoubtful } from "./doubtful-reply.js";
import { addCall, type ModelSummary } from "./model-summary.js";
import type { RunStore } from "./run-store.js";

/** Stores and counts each attempt the moment that it ends, so that a kill loses only the calls in flight. */
export function withRecording(model: ChatModel, store: RunStore, summary: ModelSummary): ChatModel {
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
