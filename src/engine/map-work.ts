import { setImmediate } from "node:timers/promises";
import type { NoteOptions } from "../input/note-options.js";
import { RefusedError } from "../platform/errors.js";
import { type IndexSetup, WORKER_PROGRAM, type WorkerSetup } from "./open-worker.js";
import type { RunOptions } from "./run.js";
import { mapInThreads, type ThreadedWork } from "./threads/map-in-threads.js";

export interface ScaleOptions extends Pick<RunOptions, "signal">, Pick<NoteOptions, "onWarning"> {
  /** For large input. By default one for each core, up to 8. */
  threads?: number;
  /** The address of a Redis server, whose workers then do the work. */
  queue?: string;
  /** With `queue`: a folder that the workers reach too. Notes and results pass through it. */
  shared?: string;
}

/** Work that other threads and machines can share. */
export interface Work<Item, Result> extends Pick<ThreadedWork<Item, Result>, "run" | "sizeOf"> {
  /** The `import.meta.url` of a module whose `openWork` gives the same function as `run`. */
  module: string;
  index: IndexSetup;
  /** Plain data, for `openWork`. */
  settings?: object;
}

const ROOT = new URL("..", import.meta.url).href;

/** Runs batches of items on this machine's threads, or on a queue's workers. The results come in input order. */
export async function* mapBatches<Item, Result>(
  items: AsyncIterable<Item>,
  { module, index, settings, run, sizeOf }: Work<Item, Result>,
  { threads, queue, shared, signal, onWarning }: ScaleOptions,
): AsyncGenerator<Result> {
  const setup: WorkerSetup = { module: module.slice(ROOT.length), index, settings };
  if (queue !== undefined && shared !== undefined) {
    const { mapOnQueue } = await import("./queue/map-on-queue.js");
    return yield* mapOnQueue(items, { setup, sizeOf }, { queue, shared, signal, onWarning });
  }
  if ((queue ?? shared) !== undefined) {
    throw new RefusedError("`queue` and `shared` go together: notes pass through the shared folder, never Redis.");
  }
  for await (const result of mapInThreads(items, { module: WORKER_PROGRAM, setup, run, sizeOf, threads })) {
    signal?.throwIfAborted();
    yield result;
    // Files may be read without ever returning to the event loop, where Ctrl-C is heard.
    await setImmediate();
  }
}

/** As `mapBatches`, for work that gives one result for each item. */
export async function* mapItems<Item, Result>(
  items: AsyncIterable<Item>,
  work: Work<Item, Result[]>,
  options: ScaleOptions & Pick<RunOptions, "onProgress">,
): AsyncGenerator<Result> {
  let count = 0;
  for await (const results of mapBatches(items, work, options)) {
    yield* results;
    count += results.length;
    options.onProgress?.(count, undefined);
  }
}
