import { setTimeout as sleep } from "node:timers/promises";
import {
  type ChatModel,
  type ChatRequest,
  EndpointError,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";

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
      const expire = () => call.abort(new EndpointError(`the model gave no reply within ${seconds} s (\`timeout\`)`));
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
