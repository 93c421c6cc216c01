import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { jsonLines, manyRows } from "../engine/many-patients.js";
import { freePort } from "../free-port.js";
import { completion, startMockEndpoint } from "../models/mock-endpoint.mjs";
import { writeFiles } from "../write-files.js";
import { chartsift } from "./chartsift.js";

const hasRedis = spawnSync("redis-server", ["--version"]).status === 0;

function start(command, ...words) {
  const child = spawn(command, words);
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const ended = once(child, "close").then(([status]) => ({ status, output }));
  async function says(text) {
    await expect.poll(() => output, { timeout: 60_000 }).toContain(text);
    return { child, ended };
  }
  return { ended, says };
}

async function setUp(patients) {
  const at = writeFiles({ "notes.jsonl": jsonLines(await manyRows(patients)), "shared/.keep": "", "other/.keep": "" });
  const port = await freePort();
  const settings = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--dir", at()];
  // The log of every write shows all that Redis was ever given.
  const server = await start("redis-server", ...settings, "--appendonly", "yes").says("Ready to accept");
  const url = `redis://127.0.0.1:${port}`;
  const onQueue = (words, shared = "shared") =>
    start(process.execPath, "dist/cli/main.js", ...words, "--queue", url, "--shared", at(shared));
  const worker = (shared) => onQueue(["worker", "--threads", "1"], shared).says("Ready");
  return { at, url, server, onQueue, worker };
}

describe.skipIf(!hasRedis && !process.env.CI)("with Redis", () => {
  test("two workers, one killed mid-run, give a single machine's results", async () => {
    const { at, url, onQueue, worker } = await setUp(500);
    const redis = new Redis(url);
    onTestFinished(() => redis.disconnect());
    const screen = ["screen", at("notes.jsonl"), "--protocol", "n2c2-2018", "--out"];
    const doomed = await worker();
    const run = onQueue([...screen, at("queued")]);
    // The worker is frozen for the check, so that it surely dies with a batch in hand.
    for (;;) {
      doomed.child.kill("SIGSTOP");
      await setTimeout(20);
      if ((await redis.llen("bull:chartsift:active")) > 0) break;
      doomed.child.kill("SIGCONT");
      await setTimeout(20);
    }
    const survivor = await worker();
    doomed.child.kill("SIGKILL");
    const extract = ["extract", "relations", at("notes.jsonl"), "--out"];
    const tag = ["tag", at("notes.jsonl"), "--out"];
    const task = ["extract", "medications", at("notes.jsonl"), "--out"];
    const others = [
      onQueue([...extract, at("queued-drugs")]),
      onQueue([...tag, at("queued-tags/all")]),
      onQueue([...task, at("queued-task")]),
    ];
    const events = await onQueue(["timeline", "examples/patients"]).ended;
    expect(events).toEqual({ status: 0, output: chartsift("timeline", "examples/patients").stdout });
    for (const { ended } of [run, ...others]) expect(await ended).toMatchObject({ status: 0 });

    chartsift(...screen, at("local"));
    chartsift(...extract, at("local-drugs"));
    chartsift(...tag, at("local-tags/all"));
    chartsift(...task, at("local-task"));
    for (const name of [
      "/verdicts.jsonl",
      "/cohort.csv",
      "-drugs/relations.jsonl",
      "-drugs/medications.csv",
      "-tags/all",
      "-task/medications.jsonl",
    ]) {
      expect(readFileSync(at(`queued${name}`)).equals(readFileSync(at(`local${name}`))), name).toBe(true);
    }
    const log = readdirSync(at("appendonlydir")).map((name) => readFileSync(at(`appendonlydir/${name}`), "latin1"));
    expect(log.join("")).toContain("\r\nstalled\r\n");
    expect(log.join("")).not.toMatch(/aspirin|patient|\bp\d+\b/i);
    expect(readdirSync(at("shared"))).toEqual([".keep"]);
    survivor.child.kill("SIGTERM");
    expect(await survivor.ended).toMatchObject({ status: 0 });
  });

  test("with a model, a queued run asks what a single machine would, and Redis sees no key", async () => {
    const { at, onQueue, worker } = await setUp(8);
    const empty = { sentences: [], answer: "not stated", drugs: [], arms: [] };
    const endpoint = await startMockEndpoint(() => completion(JSON.stringify(empty)));
    onTestFinished(endpoint.close);
    await worker();
    vi.stubEnv("OPENAI_API_KEY", "sk-of-the-command");
    onTestFinished(() => void vi.unstubAllEnvs());
    const model = ["--model", "mock", "--base-url", `${endpoint.origin}/v1`, "--json"];
    const asked = () => endpoint.requests.splice(0).map(({ prompt }) => prompt);

    for (const [file, ...words] of [
      ["verdicts.jsonl", "screen", "--protocol", "n2c2-2018", "--ask-all"],
      ["relations.jsonl", "extract", "relations"],
      ["abbreviations.jsonl", "extract", "abbreviations"],
      ["inference.jsonl", "extract", "inference", "--hypothesis", "The patient takes aspirin."],
    ]) {
      const into = (out) => [...words, at("notes.jsonl"), ...model, "--out", at(`${out}-${file}`)];
      const local = await start(process.execPath, "dist/cli/main.js", ...into("local")).ended;
      const prompts = asked().sort();
      expect(prompts.length, file).toBeGreaterThan(0);
      expect((await onQueue(into("queued")).ended).status).toBe(local.status);
      expect(endpoint.requests[0].headers.authorization).toBe("Bearer sk-of-the-command");
      expect(asked().sort()).toEqual(prompts);
      const written = (out) => readFileSync(at(`${out}-${file}/${file}`), "utf8");
      expect(written("queued")).toBe(written("local"));
      // The replies that one machine stored serve the queue.
      await onQueue([...into("local"), "--offline"]).ended;
      expect(asked()).toEqual([]);
      expect(written("local")).toBe(written("queued"));
    }

    const budgeted = ["extract", "relations", at("notes.jsonl"), ...model, "--token-budget", "100"];
    const { output } = await onQueue([...budgeted, "--out", at("budgeted")]).ended;
    expect(output).toContain("the budget of 100 tokens was spent");
    expect(asked()).toEqual([]);
    const log = readdirSync(at("appendonlydir")).map((name) => readFileSync(at(`appendonlydir/${name}`), "latin1"));
    expect(log.join("")).toContain("bull:chartsift:completed");
    expect(log.join("")).not.toMatch(/sk-of-the|aspirin|patient/i);
    expect(readdirSync(at("shared"))).toEqual([".keep"]);
  }, 240_000);

  test("a worker that cannot see the run's files, or a Redis that has gone, is named as the cause", async () => {
    const { at, server, onQueue, worker } = await setUp(1);
    const tag = () => onQueue(["tag", at("notes.jsonl")]).ended;
    const { child } = await worker("other");
    expect(await tag()).toMatchObject({ status: 2, output: expect.stringContaining("its --shared folder") });
    child.kill("SIGKILL");
    server.child.kill("SIGKILL");
    await server.ended;
    expect(await tag()).toMatchObject({ status: 2, output: expect.stringContaining("ECONNREFUSED") });
    expect(readdirSync(at("shared"))).toEqual([".keep"]);
  });
});

test("a queue needs a shared folder and a Redis address", () => {
  const tag = (...words) => chartsift("tag", "examples/patients", "--queue", "nowhere", ...words).stderr;
  expect(tag()).toContain("go together");
  expect(tag("--shared", "examples")).toContain("address of a Redis server");
});
