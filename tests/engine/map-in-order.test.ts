import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { mapInOrder } from "../../src/engine/with-model-run.js";
import { collect } from "../write-files.js";

const numbers = (count) => Array.from({ length: count }, (_, number) => number);

test("results keep the items' order, and a slow item holds back only so many", async () => {
  let started = 0;
  let startedMeanwhile = 0;
  async function task(number) {
    started++;
    if (number > 0) return number;
    while (started < 128) await sleep(1);
    await sleep(20);
    startedMeanwhile = started;
    return number;
  }
  const results = await collect(mapInOrder(numbers(500), task, 2, new AbortController()));
  expect([results, startedMeanwhile]).toEqual([numbers(500), 128]);
});

test("a source that fails stops the tasks at once", async () => {
  const controller = new AbortController();
  async function* items() {
    yield 0;
    throw new Error("unreadable");
  }
  const task = () => sleep(600_000, undefined, { signal: controller.signal });
  await expect(collect(mapInOrder(items(), task, 4, controller))).rejects.toThrow("unreadable");
});

test("the source is closed by the time that the consumer has left", async () => {
  let isClosed = false;
  async function* items() {
    try {
      yield* numbers(100);
    } finally {
      isClosed = await sleep(10, true);
    }
  }
  for await (const _ of mapInOrder(items(), (number) => number, 2, new AbortController())) break;
  expect(isClosed).toBe(true);
});

test.each(["a task fails", "the consumer leaves"])("nothing is left running when %s", async (ending) => {
  const controller = new AbortController();
  let running = 0;
  async function task(number) {
    running++;
    await sleep(number === 0 ? 20 : 60_000, undefined, { signal: controller.signal }).finally(() => running--);
    if (ending === "a task fails") throw new Error(ending);
  }
  const consume = async () => {
    for await (const _ of mapInOrder(numbers(100), task, 4, controller)) throw new Error(ending);
  };
  await expect(consume()).rejects.toThrow(ending);
  expect(running).toBe(0);
});
