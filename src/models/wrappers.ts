import { setTimeout as sleep } from "node:timers/promises";
import {
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  EndpointError,
  estimateMostTokens,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "./chat-model.js";
import type { ModelOptions } from "./model-options.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Ends a call that takes too long. Each call gets a signal of its own, as clients leave their listeners on it. */
export function withTimeout(model: ChatModel, seconds: number): ChatModel {
  return {
    name: model.name,
    async complete(request) {
      const { signal } = request;
      signal?.throwIfAborted();
      const call = new AbortController();
      const cancel = () => call.abort(signal?.reason);
      const expire = () => call.abort(new EndpointError(`the model gave no reply within the timeout of ${seconds} s`));
      const timer = setTimeout(expire, Math.min(seconds * 1000, LONGEST_TIMER_MS));
      signal?.addEventListener("abort", cancel);
      try {
        return await model.complete({ ...request, signal: call.signal });
      } catch (error) {
        throw call.signal.aborted ? call.signal.reason : error;
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
      }
    },
  };
}

const ATTEMPTS = 6;
/** Enough to outlast a minute's quota. */
const ATTEMPTS_WHEN_RATE_LIMITED = 12;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;

/** Asks again after a transient failure. */
export function withRetries(model: ChatModel): ChatModel {
  async function complete(original: ChatRequest) {
    let request = original;
    let wasUnusable = false;
    for (let attempt = 1; ; attempt++) {
      try {
        return await model.complete(request);
      } catch (error) {
        const isCutOff = error instanceof TooLongError && error.reply?.replyTokens && !request.divisible;
        // Only once: at temperature 0 the reply seldom changes.
        if (error instanceof UnusableReplyError && !wasUnusable) wasUnusable = true;
        else if (isCutOff && request === original)
          request = { ...original, maxReplyTokens: original.maxReplyTokens * 4 };
        else {
          const retry = error instanceof EndpointError && error.retry;
          if (!retry || attempt >= (retry.afterMs === undefined ? ATTEMPTS : ATTEMPTS_WHEN_RATE_LIMITED)) throw error;
          const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS);
          await sleep(retry.afterMs || backoff * (0.5 + Math.random() / 2), undefined, { signal: request.signal });
        }
      }
    }
  }
  return { name: model.name, complete };
}

/** More than one patient's questions, so that a record which the server cannot take fails alone. */
const FAILURES_IN_A_ROW = 32;

/**
 * Stops asking an endpoint that fails question after question, which would otherwise take days over a cohort.
 * The remaining questions fail at once, to be asked when the run is resumed. `model` is one that has done its retries.
 */
export function withBreaker(model: ChatModel): ChatModel {
  let failures = 0;
  let stopped: string | undefined;
  return {
    name: model.name,
    async complete(request) {
      if (stopped) throw new ModelError(stopped);
      try {
        const reply = await model.complete(request);
        failures = 0;
        return reply;
      } catch (error) {
        failures = error instanceof EndpointError ? failures + 1 : 0;
        if (error instanceof EndpointError && failures >= FAILURES_IN_A_ROW) {
          stopped ??= `not sent, after ${failures} questions in a row had failed: ${error.message}`;
        }
        throw error;
      }
    },
  };
}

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
      if (isSpent) throw new ModelError(`the budget of ${budget} tokens was spent`);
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
