import { setImmediate } from "node:timers/promises";
import type { Note, Patient } from "../input/note.js";
import type { NoteOptions } from "../input/note-options.js";
import { RefusedError } from "../platform/errors.js";
import { WORKER_PROGRAM, type WorkerSetup } from "./open-worker.js";
import type { RunOptions } from "./run.js";
import { mapInThreads } from "./threads/map-in-threads.js";

export interface ScaleOptions extends Pick<RunOptions, "signal">, Pick<NoteOptions, "onWarning"> {
  /** For large input. By default one for each core, up to 8. */
  threads?: number;
  /** The address of a Redis server, whose workers then do the work. */
  queue?: string;
  /** With `queue`: a folder that the workers reach too. Notes and results pass through it. */
  shared?: string;
}

/** Work that other threads and machines can share. */
export interface Work<Item, Result> extends WorkerSetup {
  /** The function that the module's `openWork` gives, for this thread. */
  run(batch: Item[]): Result | Promise<Result>;
}

/** A row counts as this much text. */
const FACT_SIZE = 100;

/** In characters. */
export function sizeOfItem(item: Note | Patient): number {
  if ("text" in item) return item.text.length;
  return item.notes.reduce((size, { text }) => size + text.length, (item.facts?.length ?? 0) * FACT_SIZE);
}

const ROOT = new URL("..", import.meta.url).href;

/**
 * Runs batches of items on this machine's threads, or on a queue's workers. The results come in input order.
 * The work's `module` is given as its `import.meta.url`.
 */
export async function* mapBatches<Item extends Note | Patient, Result>(
  items: AsyncIterable<Item>,
  { module, index, settings, run }: Work<Item, Result>,
  { threads, queue, shared, signal, onWarning }: ScaleOptions,
): AsyncGenerator<Result> {
  const setup: WorkerSetup = { module: module.slice(ROOT.length), index, settings };
  if (queue !== undefined && shared !== undefined) {
    const { mapOnQueue } = await import("./queue/map-on-queue.js");
    return yield* mapOnQueue(items, { setup, sizeOf: sizeOfItem }, { queue, shared, signal, onWarning });
  }
  if ((queue ?? shared) !== undefined) {
    throw new RefusedError("`queue` and `shared` go together: notes pass through the shared folder, never Redis.");
  }
  for await (const result of mapInThreads(items, { module: WORKER_PROGRAM, setup, run, sizeOf: sizeOfItem, threads })) {
    signal?.throwIfAborted();
    yield result;
    // Files may be read without ever returning to the event loop, where Ctrl-C is heard.
    await setImmediate();
  }
}

/** As `mapBatches`, for work that gives one result for each item. */
export async function* mapItems<Item extends Note | Patient, Result>(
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
