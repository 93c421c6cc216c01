import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { RefusedError } from "../../platform/errors.js";
import { startThread, type Thread, type ThreadProgram } from "./start-thread.js";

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

export interface ThreadedWork<Item, Result> extends ThreadProgram {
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
