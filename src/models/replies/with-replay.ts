import {
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";
import { CHECKED, isDoubtful } from "./doubtful-reply.js";
import { addCall, type ModelSummary } from "./model-summary.js";
import type { RunStore } from "./run-store.js";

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
        throw new ModelError("the stored reply may be reasoning or cut off: ask again without --offline", last.reply);
      }
      throw new ModelError(
        last?.error ?? "offline, and the run store has no reply from this model to this prompt",
        last?.reply,
      );
    },
  };
}
