import { setMaxListeners } from "node:events";
import type { ChatModel } from "../../../models/chat-model.js";
import { chooseModel } from "../../../models/choose-model.js";
import { checkModelOptions, type ModelOptions } from "../../../models/model-options.js";
import { emptySummary } from "../../../models/replies/model-summary.js";
import { openRunStore } from "../../../models/replies/run-store.js";
import { withReplay } from "../../../models/replies/with-replay.js";
import { wrapModel } from "../../../models/replies/wrap-model.js";
import { withWindow } from "../../../models/wrappers/with-window.js";
import { today } from "../../../text/day.js";

const DEFAULT_CONCURRENCY = 4;
const DEFAULT_TIMEOUT_SECONDS = 300;

/** Gives `job` a model with a run's host guard, timeout and retries. Its replies are kept only in memory. */
export async function withModel<Result>(
  options: ModelOptions & Required<Pick<ModelOptions, "model">>,
  job: (asking: { model: ChatModel; signal: AbortSignal }) => Promise<Result>,
): Promise<Result> {
  checkModelOptions(options);
  const chosen = chooseModel(options.model, options);
  const concurrency = chosen.inProcess ? 1 : (options.concurrency ?? DEFAULT_CONCURRENCY);
  const timeout = options.timeout ?? (chosen.inProcess ? Number.POSITIVE_INFINITY : DEFAULT_TIMEOUT_SECONDS);
  const summary = emptySummary(chosen, "live");
  // When one question stops the job, the others must not go on calling.
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const cancel = () => ending.abort(options.signal?.reason);
  const opened = await chosen.open();
  const store = openRunStore(":memory:", chosen);
  try {
    options.signal?.throwIfAborted();
    options.signal?.addEventListener("abort", cancel);
    store.begin(today());
    let model = wrapModel(opened, store, summary, { concurrency, timeout });
    if (options.contextWindow && !chosen.inProcess) model = withWindow(model, options.contextWindow);
    return await job({ model: withReplay(model, store, summary), signal: ending.signal });
  } finally {
    options.signal?.removeEventListener("abort", cancel);
    ending.abort();
    store.close();
    await opened.close?.();
  }
}
