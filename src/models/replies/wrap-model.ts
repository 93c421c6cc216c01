import pLimit from "p-limit";
import type { ChatModel } from "../chat-model.js";
import type { ModelOptions } from "../model-options.js";
import { withBreaker } from "../wrappers/with-breaker.js";
import { withBudget } from "../wrappers/with-budget.js";
import { withPacing } from "../wrappers/with-pacing.js";
import { withRetries } from "../wrappers/with-retries.js";
import { withTimeout } from "../wrappers/with-timeout.js";
import type { ModelSummary } from "./model-summary.js";
import type { RunStore } from "./run-store.js";
import { withRecording } from "./with-recording.js";

/** A model with everything that a live call passes through, from the inside out. */
export function wrapModel(
  opened: ChatModel,
  store: RunStore,
  summary: ModelSummary,
  options: ModelOptions & { concurrency: number; timeout: number },
): ChatModel {
  const paced = withPacing(withRecording(withTimeout(opened, options.timeout), store, summary), options);
  const budgeted = options.tokenBudget === undefined ? paced : withBudget(paced, options.tokenBudget);
  // First come, first served, which keeps a record's questions together for the server's prefix cache.
  const limit = pLimit(options.concurrency);
  return withBreaker(
    withRetries({ name: opened.name, complete: (request) => limit(() => budgeted.complete(request)) }),
  );
}
