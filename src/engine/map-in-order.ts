import { setImmediate as yieldToReplies } from "node:timers/promises";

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
  const queue: { finished?: { result: Result } }[] = [];
  let running = 0;
  let wake = () => {};
  const anyTaskEnds = () =>
    new Promise<void>((resolve) => {
      wake = resolve;
    });

  async function start(item: Item): Promise<void> {
    const slot: (typeof queue)[number] = {};
    queue.push(slot);
    running++;
    try {
      slot.finished = { result: await task(item) };
    } catch (error) {
      controller.abort(error);
    }
    running--;
    wake();
  }

  async function* drainWhile(mustWait: () => boolean): AsyncGenerator<Result> {
    for (;;) {
      signal.throwIfAborted();
      const finished = queue[0]?.finished;
      if (finished) {
        queue.shift();
        yield finished.result;
      } else if (mustWait()) await anyTaskEnds();
      else return;
    }
  }

  try {
    for await (const item of items) {
      start(item);
      await yieldToReplies();
      yield* drainWhile(() => running >= concurrency || queue.length >= concurrency * HELD_PER_RUNNING);
    }
    yield* drainWhile(() => queue.length > 0);
  } finally {
    if (running > 0) controller.abort();
    while (running > 0) await anyTaskEnds();
  }
}
