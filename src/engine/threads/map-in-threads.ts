import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Piscina } from "piscina";
import { RefusedError } from "../../platform/errors.js";

/** What a worker thread runs. Shared buffers in `setup`, such as the lexicon's, are not copied. */
export interface ThreadProgram {
  /** A module whose `prepare(setup)` resolves to the function from a batch to its result. */
  module: URL;
  setup: unknown;
}

/** An error loses its class on the way to another thread or machine, so `refused` says which it was. */
export type Outcome<Result> = { result: Result } | { error: unknown; refused: boolean };

export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if ("result" in outcome) return outcome.result;
  throw outcome.refused ? new RefusedError((outcome.error as Error).message) : outcome.error;
}

export type Pool<Batch, Result> = Piscina<Batch, Outcome<Result>>;

/** The library is loaded only here, as small input starts no thread. */
export function openPool<Batch, Result>(
  { module, setup }: ThreadProgram,
  options: ConstructorParameters<typeof Piscina>[0],
): Pool<Batch, Result> {
  const library: typeof Piscina = createRequire(import.meta.url)("piscina");
  const filename = new URL("./thread-main.js", import.meta.url).href;
  const pool = new library({ filename, workerData: { module: module.href, setup }, atomics: "disabled", ...options });
  // A thread that dies rejects the batches that it holds. This event is for one that held none.
  return pool.on("error", () => {});
}

/** The size that an item with no text counts as. */
const LEAST_ITEM_SIZE = 64;

export async function* inBatches<Item>(
  items: AsyncIterable<Item>,
  sizeOf: (item: Item) => number,
  batchSize: number,
): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let size = 0;
  for await (const item of items) {
    batch.push(item);
    size += Math.max(sizeOf(item), LEAST_ITEM_SIZE);
    if (size < batchSize) continue;
    yield batch;
    batch = [];
    size = 0;
  }
  if (batch.length > 0) yield batch;
}

const MOST_BY_DEFAULT = 8;
const MOST_THREADS = 256;

export function threadCount(threads = Math.min(availableParallelism(), MOST_BY_DEFAULT)): number {
  if (Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS) return threads;
  throw new RefusedError(`The number of threads must be a whole number from 1 to ${MOST_THREADS}.`);
}

interface ThreadedWork<Item, Result> extends ThreadProgram {
  /** The same work as the module's, for the calling thread, which takes its share. */
  run(batch: Item[]): Result | Promise<Result>;
  /** In characters of text. */
  sizeOf(item: Item): number;
  /** The calling thread counts as one. By default one for each core, up to 8. */
  threads?: number;
}

const BATCH_SIZE = 64 * 1024;
/** A thread takes as long to start as this many batches take to run, so smaller input starts none. */
const BATCHES_TO_START = 8;
/** Each thread must warm up its own JIT, so by default none starts on less input than this. `threads` overrides it. */
const BATCHES_TO_WARM_UP = 96;
const BATCHES_PER_THREAD = 4;

/** Runs batches of items over several threads. Results come in input order, and only a few batches are held at once. */
export async function* mapInThreads<Item, Result>(
  items: AsyncIterable<Item>,
  work: ThreadedWork<Item, Result>,
): AsyncGenerator<Result> {
  const threads = threadCount(work.threads);
  let pool: Pool<Item[], Result> | undefined;
  const queue: { result: Result | Promise<Result>; isDone: boolean }[] = [];
  const batchesAlone = work.threads === undefined ? BATCHES_TO_WARM_UP : BATCHES_TO_START;
  let [batches, ready] = [0, 0];
  try {
    for await (const batch of inBatches(items, work.sizeOf, BATCH_SIZE)) {
      if (++batches === batchesAlone && threads > 1) {
        const size = { minThreads: threads - 1, maxThreads: threads - 1, concurrentTasksPerWorker: BATCHES_PER_THREAD };
        pool = openPool<Item[], Result>(work, size).on("message", () => ready++);
      }
      // Lets the workers' replies in.
      if (pool) await setImmediate();
      if (pool && queue.filter(({ isDone }) => !isDone).length < ready * BATCHES_PER_THREAD) {
        const sent = { result: pool.run(batch).then(resultOf), isDone: false };
        const markDone = () => Object.assign(sent, { isDone: true });
        sent.result.then(markDone, markDone);
        queue.push(sent);
      } else queue.push({ result: await work.run(batch), isDone: true });
      while (queue[0]?.isDone || queue.length > 4 * BATCHES_PER_THREAD * threads) yield queue.splice(0, 1)[0].result;
    }
    for (const { result } of queue) yield result;
  } finally {
    await pool?.destroy();
  }
}
