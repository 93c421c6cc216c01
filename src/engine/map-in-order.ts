import { setImmediate } from "node:timers/promises";
import { pMapIterable } from "p-map";

/** How far finished results may pile up behind a slow item, for each item at work. */
const HELD_PER_RUNNING = 64;

/**
 * Runs `task` on up to `concurrency` items at once, and yields the results in the items' order.
 * The first error aborts `controller`, as does a consumer that leaves early, and nothing is left running afterwards.
 */
export async function* mapInOrder<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  task: (item: Item) => Result | Promise<Result>,
  concurrency: number,
  controller: AbortController,
): AsyncGenerator<Result> {
  const { signal } = controller;
  const running = new Set<Promise<Result>>();

  async function* pull(): AsyncGenerator<Item> {
    try {
      for await (const item of items) {
        yield item;
        // Stored replies come without a turn of the event loop, where Ctrl-C and live replies are heard.
        await setImmediate();
      }
    } catch (error) {
      controller.abort(error);
      throw error;
    }
  }

  async function run(item: Item): Promise<Result> {
    signal.throwIfAborted();
    const result = Promise.resolve(item).then(task);
    running.add(result);
    await result.catch((error) => controller.abort(error));
    running.delete(result);
    signal.throwIfAborted();
    return result;
  }

  const source = pull();
  try {
    for await (const result of pMapIterable(source, run, {
      concurrency,
      backpressure: concurrency * HELD_PER_RUNNING,
    })) {
      signal.throwIfAborted();
      yield result as Result;
    }
  } finally {
    // p-map waits neither for its tasks nor for its source to close.
    if (running.size > 0) controller.abort();
    await Promise.allSettled([...running, source.return(undefined)]);
  }
}
