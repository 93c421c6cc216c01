import { type ChatModel, ModelError, TooLongError } from "../models/chat-model.js";
import type { ModelSummary } from "../models/replies/model-summary.js";
import { mapInOrder } from "./map-in-order.js";
import type { Run, RunOptions } from "./run.js";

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
export function mapWithModel(
  model: ChatModel,
  summary: ModelSummary,
  controller: AbortController,
  { concurrency, onProgress }: RunOptions & { concurrency: number },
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
