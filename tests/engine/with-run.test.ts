import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { afterEach, describe, expect, test, vi } from "vitest";
import { withRun } from "../../src/engine/with-run.js";
import { askAndResolve, askInParts } from "../../src/models/asking/ask.js";
import { completion, failure, REQUEST, serve } from "../models/serve.js";
import { collect, writeFiles } from "../write-files.js";

afterEach(() => vi.useRealTimers());

const echo = ({ prompt }) => completion(prompt);

/** A job that has the model say each text back, word by word if need be. */
async function setUp(respond = echo) {
  const endpoint = await serve(respond);
  const out = writeFiles()("out");
  const run = (texts, { resolve = (text) => text, system = "Echo.", ...options } = {}) =>
    withRun({ out, model: "m", baseUrl: endpoint.url, ...options }, async (run) => {
      const task = ({ id }, { model }) =>
        askInParts(id.split(" "), (part, divisible) =>
          askAndResolve(model, { ...REQUEST, system, user: part.join(" "), divisible }, resolve),
        ).then(String, (error) => (error.name === "RefusedError" || options.signal ? Promise.reject(error) : error));
      const results = await collect(
        run.map(
          texts.map((id) => ({ id })),
          task,
        ),
      );
      return { results, today: run.today, ...run.result() };
    });
  return {
    run,
    out,
    sent: () =>
      endpoint.requests
        .splice(0)
        .map(({ prompt }) => prompt)
        .sort(),
  };
}

describe("the run store", () => {
  test("answers what was asked before, and only that", async () => {
    const { run, sent } = await setUp();
    await run(["a", "b", "b"]);
    expect(sent()).toEqual(["a", "b"]);
    const { results, model } = await run(["a", "c"]);
    expect([results, sent()]).toEqual([["a", "c"], ["c"]]);
    expect(model).toMatchObject({ calls: 1, promptTokens: 100, replayed: { calls: 1, promptTokens: 100 } });
    await run(["a"], { system: "Changed." });
    await run(["a"], { model: "other" });
    expect(sent()).toEqual(["a", "a"]);
  });

  test("keeps each prompt, reply and count, for its owner alone", async () => {
    const { run, out } = await setUp();
    let modes = [];
    const onProgress = () => {
      modes = [".", ...readdirSync(out)].map((name) => statSync(join(out, name)).mode & 0o777);
    };
    await run(["a"], { onProgress });
    expect(modes).toEqual([0o700, 0o600, 0o600]);
    const database = new Database(join(out, "run.sqlite"));
    const rows = database.prepare("SELECT * FROM calls JOIN setups ON setup = hash").all();
    database.close();
    expect(rows).toMatchObject([{ item: "a", model: "m", system: "Echo.", prompt: "a", reply: "a", reply_tokens: 10 }]);
  });

  test("never replays a failure, and a filter fails its item alone", async () => {
    let isStrict = true;
    const { run, sent } = await setUp((request) =>
      isStrict && request.prompt === "b" ? failure(400, { code: "content_filter" }) : echo(request),
    );
    const first = await run(["a", "b"]);
    expect([first.results[0], first.model.failures]).toEqual(["a", { "a content filter refused the prompt": 1 }]);
    isStrict = false;
    sent();
    expect([(await run(["a", "b"])).results, sent()]).toEqual([["a", "b"], ["b"]]);
  });

  test("lets a mended resolver use, offline, a reply that was unusable", async () => {
    const { run, sent } = await setUp();
    const resolve = () => undefined;
    await run(["a"], { resolve });
    expect(sent()).toEqual(["a", "a"]);
    expect((await run(["a"], { resolve, offline: true })).results).toMatchObject([{ reply: { text: "a" } }]);
    const { results } = await run(["a", "new"], { offline: true });
    expect([results[0], results[1].message, sent()]).toEqual(["a", expect.stringContaining("offline"), []]);
  });

  test("replays a split without paying again for the reply that was cut", async () => {
    const { run, sent } = await setUp((request) =>
      request.prompt.includes(" ") ? completion("", { finish: "length" }) : echo(request),
    );
    expect(await run(["a b"])).toMatchObject({ results: ["a,b"], model: { calls: 3, failures: {} } });
    sent();
    expect([(await run(["a b"])).results, sent()]).toEqual([["a,b"], []]);
  });

  test("keeps an unfinished run's date for a week, and a finished one's only offline", async () => {
    const { run } = await setUp();
    const on = async (day, options) => {
      vi.useFakeTimers({ toFake: ["Date"], now: new Date(2030, 0, day, 12) });
      return Number((await run(["a", `day${day}`], options)).today.slice(-2));
    };
    const unfinished = { tokenBudget: 1 };
    expect([await on(1, unfinished), await on(2), await on(3), await on(4, { offline: true })]).toEqual([1, 1, 3, 3]);
    expect([await on(5, unfinished), await on(20)]).toEqual([5, 20]);
  });

  test("refuses a second run at the same time, a later format and a damaged file", async () => {
    const { run, out } = await setUp();
    await withRun({ out, model: "m", baseUrl: "http://localhost" }, () =>
      expect(run(["a"])).rejects.toThrow("Another run"),
    );
    new Database(join(out, "run.sqlite")).exec("PRAGMA user_version = 99").close();
    await expect(run(["a"])).rejects.toThrow("format 99");
    await expect(run(["a"], { out: writeFiles({ "run.sqlite": "not a database at all" })() })).rejects.toThrow(
      "Move it away",
    );
  });
});

describe("limits", () => {
  const many = Array.from({ length: 40 }, (_, number) => `text${number}`);

  test("a dry run counts what is left to ask, and sends and writes nothing", async () => {
    const { run, sent, out } = await setUp();
    const dry = await run(["a", "b"], { dryRun: true, price: { prompt: 1e6, reply: 2e6 } });
    expect(dry).toMatchObject({
      samplePrompt: "Echo.\n\na",
      model: { calls: 2, promptTokens: 30, cost: 230, failures: {} },
    });
    expect([sent(), existsSync(out)]).toEqual([[], false]);
    await run(["a"]);
    expect((await run(["a", "b"], { dryRun: true })).model.calls).toBe(1);
  });

  test("a budget is not passed, and the run resumes from it", async () => {
    const { run, sent } = await setUp(({ prompt }) => completion(prompt, { usage: { prompt_tokens: 20 } }));
    const { model } = await run(many, { tokenBudget: 600, concurrency: 16 });
    expect(model.promptTokens + model.replyTokens).toSatisfy((spent) => spent > 500 && spent <= 600);
    expect(Object.values(model.failures)).toEqual([40 - model.calls]);
    expect([(await run(many)).results, sent().length]).toEqual([many, 40]);
  });

  test("no more calls than asked for are in flight", async () => {
    let [inFlight, most] = [0, 0];
    const { run } = await setUp(async (request) => {
      most = Math.max(most, ++inFlight);
      while (most < 5) await sleep(1);
      await sleep(5);
      inFlight--;
      return echo(request);
    });
    await run(many, { concurrency: 5 });
    expect(most).toBe(5);
  });

  test("a call that hangs is timed out and asked again", async () => {
    const { run } = await setUp((request, count) => (count === 1 ? "hang" : echo(request)));
    expect((await run(["a"], { timeout: 0.3 })).results).toEqual(["a"]);
  });

  test("a prompt past the given window is split unsent", async () => {
    const { run, sent } = await setUp();
    const [a, b] = ["1".repeat(100), "2".repeat(100)];
    await run([`${a} ${b}`], { contextWindow: 200 });
    expect(sent()).toEqual([a, b]);
  });

  test("cancelling ends the calls in flight, and keeps those that finished", async () => {
    const controller = new AbortController();
    const { run, sent } = await setUp((request) => {
      if (request.prompt === "a" || controller.signal.aborted) return echo(request);
      controller.abort(new Error("cancelled"));
      return "hang";
    });
    await expect(run(["a", "b", "c"], { signal: controller.signal, concurrency: 1 })).rejects.toThrow("cancelled");
    await run(["a", "b", "c"]);
    expect(sent()).toEqual(["a", "b", "b", "c"]);
  });

  test("the rules reader can be cancelled, though its work never waits", async () => {
    const controller = new AbortController();
    setImmediate(() => controller.abort(new Error("cancelled")));
    const items = Array(1000).fill({ id: "a" });
    const job = (run) => collect(run.map(items, () => 0));
    await expect(withRun({ out: "", signal: controller.signal }, job)).rejects.toThrow("cancelled");
  });

  test("a wrong key stops the run at once", async () => {
    const { run, sent } = await setUp(() => failure(401));
    await expect(run(many)).rejects.toThrow(/HTTP 401.*Check the key/);
    expect(sent().length).toBeLessThanOrEqual(8);
  });

  test.each([
    [{ concurrency: 0 }, "`concurrency` must"],
    [{ tokenBudget: Number.NaN }, "`tokenBudget` must"],
    [{ price: { prompt: 1, reply: Number.NaN } }, "`price` must"],
    [{ offline: true }, "there is no"],
    [{ model: undefined }, "`baseUrl` needs `model`"],
    [{ model: undefined, reader: "cascade" }, "needs `model`"],
    [{ reader: "rules", dryRun: true }, "makes none"],
  ])("%j is refused", async (options, message) => {
    await expect((await setUp()).run(["a"], options)).rejects.toThrow(message);
  });
});
