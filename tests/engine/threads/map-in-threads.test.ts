import { expect, test } from "vitest";
import { mapInThreads } from "../../../dist/engine/threads/map-in-threads.js";
import { collect } from "../../write-files.js";

const work = (more) => ({
  module: new URL("./doubling.mjs", import.meta.url),
  setup: {},
  run: (batch) => ({ threadId: "caller", doubled: batch.map((item) => item * 2) }),
  sizeOf: () => 1e6,
  threads: 3,
  ...more,
});

async function* counting(isDone, counter = { read: 0 }) {
  while (!isDone(counter.read)) yield counter.read++;
}

test("results keep their order over several threads, with little read ahead", async () => {
  const threads = new Set();
  const counter = { read: 0 };
  let next = 0;
  for await (const { threadId, doubled } of mapInThreads(
    counting((read) => threads.size === 3 && read > 500, counter),
    work(),
  )) {
    threads.add(threadId);
    if (doubled[0] !== 2 * next++ || counter.read - next > 60)
      expect.fail(`result ${next} came after ${counter.read} were read`);
  }
  expect(next).toBe(counter.read);
});

test.each([
  [3, 3],
  [90, undefined],
])("%s batches start no thread, with threads: %s", async (batches, threads) => {
  const results = await collect(
    mapInThreads(
      counting((read) => read === batches),
      work({ setup: { fault: "start" }, threads }),
    ),
  );
  expect(results.flatMap(({ doubled }) => doubled)).toEqual(Array.from({ length: batches }, (_, at) => 2 * at));
});

test.each([
  ["start", { message: "cannot start" }],
  ["refuse", { name: "RefusedError", message: "not this one" }],
  ["exit", { message: "worker exited with code: 3" }],
])("a thread's failure to %s ends the run", async (fault, error) => {
  await expect(
    collect(
      mapInThreads(
        counting(() => false),
        work({ setup: { fault } }),
      ),
    ),
  ).rejects.toMatchObject(error);
});

test.each([0, 1.5, Number.NaN, 1000])("%s threads are refused", async (threads) => {
  await expect(
    collect(
      mapInThreads(
        counting(() => true),
        work({ threads }),
      ),
    ),
  ).rejects.toThrow(/whole number/);
});
