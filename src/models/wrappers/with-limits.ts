import { setTimeout as sleep } from "node:timers/promises";
import {
  type ChatModel,
  type ChatReply,
  EndpointError,
  estimateMostTokens,
  ModelError,
  TooLongError,
} from "../chat-model.js";
import type { ModelOptions } from "../model-options.js";

/** Fails a prompt that may not fit the context window before it is sent, since some servers cut it silently. */
export function withWindow(model: ChatModel, window: number): ChatModel {
  return {
    name: model.name,
    async complete(request) {
      if (estimateMostTokens(request) <= window) return model.complete(request);
      throw new TooLongError(`the prompt is past the context window of ${window} tokens`);
    },
  };
}

/**
 * Spaces calls evenly: services enforce a minute's quota over a few seconds, and count a call at its reply limit.
 * A Retry-After holds back every call, not only the one that got it.
 */
export function withPacing(model: ChatModel, { requestsPerMinute, tokensPerMinute }: ModelOptions): ChatModel {
  let nextStart = 0;
  let pausedUntil = 0;
  return {
    name: model.name,
    async complete(request) {
      const minutes = Math.max(
        requestsPerMinute ? 1 / requestsPerMinute : 0,
        tokensPerMinute ? estimateMostTokens(request) / tokensPerMinute : 0,
      );
      do {
        const now = performance.now();
        const start = Math.max(now, nextStart, pausedUntil);
        nextStart = start + minutes * 60_000;
        if (start > now) await sleep(Math.ceil(start - now), undefined, { signal: request.signal });
      } while (pausedUntil > performance.now());
      try {
        return await model.complete(request);
      } catch (error) {
        const wait = error instanceof EndpointError && error.retry && error.retry.afterMs;
        if (wait) pausedUntil = Math.max(pausedUntil, performance.now() + wait);
        throw error;
      }
    },
  };
}

/** Starts no call that is likely to pass the budget, nor any after it, so that what was answered is the front of the input. */
export function withBudget(model: ChatModel, budget: number): ChatModel {
  const inFlight = new Set<Promise<unknown>>();
  let committed = 0;
  let longestReply = 0;
  let isSpent = false;
  return {
    name: model.name,
    async complete(request) {
      // A reasoning model's replies run past the limit that was asked for.
      const reserved = estimateMostTokens(request) + Math.max(longestReply - request.maxReplyTokens, 0);
      // Calls in flight will cost less than was set aside for them.
      while (!isSpent && committed + reserved > budget && inFlight.size > 0) await Promise.race(inFlight);
      isSpent ||= committed + reserved > budget;
      if (isSpent) throw new ModelError(`the budget of ${budget} tokens was spent (\`tokenBudget\`)`);
      committed += reserved;
      const call = model.complete(request);
      const settle = (reply: ChatReply | undefined) => {
        committed += (reply ? reply.promptTokens + reply.replyTokens : 0) - reserved;
        longestReply = Math.max(longestReply, reply?.replyTokens ?? 0);
        inFlight.delete(settled);
      };
      const settled = call.then(settle, (error) => settle(error instanceof ModelError ? error.reply : undefined));
      inFlight.add(settled);
      return call;
    },
  };
}
