import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pMapIterable } from "p-map";
import { type ChatModel, ModelError, TooLongError } from "../models/chat-model.js";
import { chooseModel } from "../models/choose-model.js";
import { checkModelOptions } from "../models/model-options.js";
import { emptySummary, type ModelSummary } from "../models/replies/model-summary.js";
import { openRunStore, type RunStore } from "../models/replies/run-store.js";
import { dryRunModel, offlineModel, withReplay, wrapModel } from "../models/replies/wrap-model.js";
import { withWindow } from "../models/wrappers.js";
import { RefusedError } from "../platform/errors.js";
import { dayFromIso } from "../text/day.js";
import type { CommonReader, Run, RunOptions } from "./run.js";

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
        signal.throwIfAborted();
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

/** The model as one item's task sees it. Calls are filed under the patient, so that a purge finds them all. */
function forItem(
  model: ChatModel,
  item: string,
  signal: AbortSignal,
  summary: ModelSummary,
  onCall: () => void,
): ChatModel {
  return {
    name: model.name,
    async complete(request) {
      onCall();
      try {
        return await model.complete({ ...request, item, signal });
      } catch (error) {
        const willSplit = error instanceof TooLongError && request.divisible;
        if (error instanceof ModelError && !willSplit && summary.mode !== "dry run") {
          summary.failures[error.message] = (summary.failures[error.message] ?? 0) + 1;
        }
        throw error;
      }
    },
  };
}

/** A run's `map`, which shares one model among its items and counts what they could not get answered. */
function mapWithModel(
  model: ChatModel,
  summary: ModelSummary,
  controller: AbortController,
  { concurrency, onProgress }: Pick<RunOptions, "onProgress"> & { concurrency: number },
): Run["map"] {
  const { signal } = controller;
  return async function* (items, task) {
    let count = 0;
    // One item may take many slow calls.
    const onCall = () => onProgress?.(count, summary);
    const withModel = (item: Parameters<typeof task>[0]) =>
      task(item, { model: forItem(model, item.patient ?? item.id, signal, summary, onCall), signal });
    // Twice as many items as calls keeps every slot busy while some items wait to retry.
    for await (const result of mapInOrder(items, withModel, concurrency * 2, controller)) {
      yield result;
      onProgress?.(++count, summary);
    }
  };
}

const DEFAULT_CONCURRENCY = 4;
const DEFAULT_TIMEOUT_SECONDS = 300;
/** After this, an unfinished run's date is too stale to pass for today. */
const RESUME_DAYS = 7;

function dateToKeep(store: RunStore, today: string, offline: boolean | undefined): string {
  const last = store.lastRun();
  if (!last) return today;
  return offline || (!last.complete && dayFromIso(today) - dayFromIso(last.today) <= RESUME_DAYS) ? last.today : today;
}

/** With no `out`, the replies are kept only in memory. */
export async function withModelRun<Result>(
  options: Partial<RunOptions> & Required<Pick<RunOptions, "model">> & { reader: CommonReader },
  today: string,
  job: (run: Run) => Promise<Result>,
): Promise<Result> {
  checkModelOptions(options);
  const { offline, dryRun, price, contextWindow } = options;
  const chosen = chooseModel(options.model, options);
  const concurrency = chosen.inProcess ? 1 : (options.concurrency ?? DEFAULT_CONCURRENCY);
  const timeout = options.timeout ?? (chosen.inProcess ? Number.POSITIVE_INFINITY : DEFAULT_TIMEOUT_SECONDS);
  const summary = emptySummary(chosen, dryRun ? "dry run" : offline ? "offline" : "live");
  const path = options.out === undefined ? ":memory:" : join(options.out, "run.sqlite");
  if (offline && !existsSync(path))
    throw new RefusedError(`\`offline\` replays an earlier run, and there is no ${path}.`);

  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const cancel = () => controller.abort(options.signal?.reason);
  const opened = summary.mode === "live" ? await chosen.open() : undefined;
  let store: RunStore | undefined;
  try {
    options.signal?.throwIfAborted();
    options.signal?.addEventListener("abort", cancel);
    store = openRunStore(dryRun && !existsSync(path) ? ":memory:" : path, chosen);
    const runDate = dateToKeep(store, today, offline);
    if (opened) store.begin(runDate);

    let samplePrompt: string | undefined;
    let model = offlineModel(chosen.name, store);
    if (opened) model = wrapModel(opened, store, summary, { ...options, concurrency, timeout });
    if (dryRun) model = dryRunModel(summary, ({ system, user }) => (samplePrompt ??= `${system}\n\n${user}`));
    // In process the prompt is counted exactly, and needs no estimate.
    if (contextWindow && (dryRun || !chosen.inProcess)) model = withWindow(model, contextWindow);

    const result = await job({
      reader: options.reader,
      today: runDate,
      map: mapWithModel(withReplay(model, store, summary), summary, controller, { ...options, concurrency }),
      result() {
        const cost = price && (summary.promptTokens * price.prompt + summary.replyTokens * price.reply) / 1e6;
        return { model: { ...summary, cost }, samplePrompt };
      },
    });
    if (opened && Object.keys(summary.failures).length === 0) store.complete();
    return result;
  } finally {
    options.signal?.removeEventListener("abort", cancel);
    store?.close();
    await opened?.close?.();
  }
}
