import type { ChatModel } from "../models/chat-model.js";
import type { ModelOptions } from "../models/model-options.js";
import type { ModelSummary } from "../models/replies/model-summary.js";

export const READERS = ["rules", "model", "cascade", "encoder"] as const;

export type Reader = (typeof READERS)[number];

export interface RunOptions extends ModelOptions {
  /** The folder for the results, and for the run store. */
  out: string;
  /** By default `rules`, `encoder` where `model` is a trained folder, and `cascade` with any other model. */
  reader?: Reader;
  /** Called as items finish and as model calls start, with how many items have finished. */
  onProgress?: (items: number, model: ModelSummary | undefined) => void;
}

/** What every job returns, beside its own counts. */
export interface RunResult {
  model?: ModelSummary;
  /** A dry run's first prompt. It holds note text. */
  samplePrompt?: string;
}

/** The readers that every job has. Only `extract` has the encoder too. */
export type CommonReader = Exclude<Reader, "encoder">;

export interface Run<By extends Reader = CommonReader> {
  reader: By;
  /** `answers` is all that it was taught to say, where that is a fixed list. */
  encoder?: { name: string; answers?: string[] };
  /** As YYYY-MM-DD. A run that resumes or replays another keeps that run's date, so that its prompts stay the same. */
  today: string;
  /** Runs `task` on each patient or note, several at once where a model is asked, and yields the results in order. */
  map<Item extends { id: string; patient?: string }, Result>(
    items: AsyncIterable<Item> | Iterable<Item>,
    task: (item: Item, context: { model?: ChatModel; signal?: AbortSignal }) => Result | Promise<Result>,
  ): AsyncIterable<Result>;
  /** Complete once `map` has ended. */
  result(): RunResult;
}
