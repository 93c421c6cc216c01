import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { RefusedError } from "../../platform/errors.js";

/** What a worker thread runs. Shared buffers in `setup`, such as the lexicon's, are not copied. */
export interface ThreadProgram {
  /** A module whose `prepare(setup)` resolves to the function from a batch to its result. */
  module: URL;
  setup: unknown;
}

/** An error loses its class on the way to another thread or machine, so `refused` says which it was. */
export type Outcome<Result> = { result: Result } | { error: unknown; refused: boolean };

export const errorOf = ({ error, refused }: { error: unknown; refused: boolean }): unknown =>
  refused ? new RefusedError((error as Error).message) : error;

export type Thread<Batch, Result> = ReturnType<typeof startThread<Batch, Result>>;

/** A thread that fails rejects the batches that it holds, and every later one. */
export function startThread<Batch, Result>({ module, setup }: ThreadProgram) {
  const worker = new Worker(new URL("./thread-main.js", import.meta.url), {
    workerData: { module: module.href, setup },
  });
  const waiting: { resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let isReady = false;
  let failure: unknown;

  function fail(error: unknown): void {
    failure ??= error;
    isReady = true;
    for (const { reject } of waiting.splice(0)) reject(failure);
  }

  worker.on("error", fail);
  worker.on("exit", (code) => fail(new Error(`A worker thread ended with code ${code}.`)));
  worker.on("message", (reply: Outcome<Result> | "ready") => {
    if (reply === "ready") isReady = true;
    else if ("result" in reply) waiting.shift()?.resolve(reply.result);
    else fail(errorOf(reply));
  });

  return {
    /** The batches sent and not yet answered, or infinity until the thread is ready. */
    load: () => (isReady ? waiting.length : Number.POSITIVE_INFINITY),
    run: (batch: Batch) =>
      new Promise<Result>((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.push({ resolve, reject });
        worker.postMessage(batch);
      }),
    stop: () => worker.terminate(),
  };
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
  const workers: Thread<Item[], Result>[] = [];
  const queue: { result: Result | Promise<Result>; isDone: boolean }[] = [];
  const batchesAlone = work.threads === undefined ? BATCHES_TO_WARM_UP : BATCHES_TO_START;
  let batches = 0;
  try {
    for await (const batch of inBatches(items, work.sizeOf, BATCH_SIZE)) {
      if (++batches === batchesAlone) while (workers.length < threads - 1) workers.push(startThread(work));
      // Lets the workers' replies in.
      if (workers.length > 0) await setImmediate();
      const free = workers.toSorted((a, b) => a.load() - b.load()).find((worker) => worker.load() < BATCHES_PER_THREAD);
      if (free) {
        const sent = { result: free.run(batch), isDone: false };
        const markDone = () => Object.assign(sent, { isDone: true });
        sent.result.then(markDone, markDone);
        queue.push(sent);
      } else queue.push({ result: await work.run(batch), isDone: true });
      while (queue[0]?.isDone || queue.length > 4 * BATCHES_PER_THREAD * threads) yield queue.splice(0, 1)[0].result;
    }
    for (const { result } of queue) yield result;
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
  }
}
