import { afterEach, beforeEach, expect, test, vi } from "vitest";
import {
  EndpointError,
  estimateMostTokens,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../../src/models/chat-model.js";
import { withBreaker, withPacing, withRetries } from "../../src/models/wrappers.js";
import { REQUEST } from "./serve.js";

vi.mock("node:timers/promises", () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const reply = { text: "ok", promptTokens: 1, replyTokens: 1 };

/** Makes `count` calls through `wrap`, one after another, to a model that throws what `errorFor` gives. */
async function run(wrap, count, errorFor = () => undefined, request = REQUEST) {
  const calls = [];
  const began = performance.now();
  const model = wrap({
    name: "m",
    async complete({ maxReplyTokens }) {
      const error = errorFor(calls.push({ at: performance.now() - began, maxReplyTokens }));
      if (error) throw error;
      return reply;
    },
  });
  const outcomes = [];
  const asking = (async () => {
    while (outcomes.length < count) outcomes.push(await model.complete(request).catch((error) => error));
  })();
  await vi.runAllTimersAsync();
  await asking;
  return { calls, outcomes, times: calls.map(({ at }) => at) };
}

test("calls are spaced by the tighter of the two quotas", async () => {
  const paced = (quota) => run((model) => withPacing(model, quota), 3);
  const tokensPerMinute = estimateMostTokens(REQUEST) * 30;
  expect((await paced({ requestsPerMinute: 60, tokensPerMinute })).times).toEqual([0, 2000, 4000]);
  expect((await paced({ requestsPerMinute: 10, tokensPerMinute })).times).toEqual([0, 6000, 12_000]);
});

test.each([
  ["its own call", withRetries],
  ["other calls", (model) => withPacing(model, {})],
])("Retry-After holds back %s", async (_, wrap) => {
  const { times } = await run(
    wrap,
    2,
    (call) => call === 1 && new EndpointError("429", undefined, { afterMs: 90_000 }),
  );
  expect(times.slice(0, 2)).toEqual([0, 90_000]);
});

test.each([
  [new EndpointError("503"), 6],
  [new EndpointError("429", undefined, { afterMs: 0 }), 12],
  [new EndpointError("400", undefined, false), 1],
  [new UnusableReplyError(reply), 2],
  [new ModelError("filtered"), 1],
  [new TooLongError("overflow"), 1],
])("%s is tried %i times", async (error, attempts) => {
  const { calls, outcomes } = await run(withRetries, 1, () => error);
  expect([calls.length, outcomes[0]]).toEqual([attempts, error]);
});

test("a cut reply that cannot be split is asked again with more room", async () => {
  const limits = async (divisible) =>
    (await run(withRetries, 1, () => new TooLongError("cut", reply), { ...REQUEST, divisible })).calls.map(
      (call) => call.maxReplyTokens,
    );
  expect([await limits(false), await limits(true)]).toEqual([[50, 200], [50]]);
});

test("an endpoint that fails question after question is left alone, and one that sometimes answers is not", async () => {
  const dead = await run(withBreaker, 100, () => new EndpointError("503"));
  expect(dead.calls).toHaveLength(32);
  expect(dead.outcomes[99].message).toMatch(/^not sent.*503/);
  expect((await run(withBreaker, 100, (call) => call % 20 > 0 && new EndpointError("503"))).calls).toHaveLength(100);
});
