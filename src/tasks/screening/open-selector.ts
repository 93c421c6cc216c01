import type { EmbeddingOptions } from "../../models/embedding/embedding-model.js";
import { RefusedError } from "../../platform/errors.js";
import { byConcepts, type Selector, wholeRecord } from "./select-sentences.js";

export interface SelectorOptions extends EmbeddingOptions {
  /**
   * What a model reads: the sentences that hold a criterion's concepts (the default), those nearest to its question
   * by embedding, the whole record, or what a function of your own selects.
   */
  knowledge?: "concepts" | "rag" | "none" | Selector;
  /** Sentences a criterion, with `rag`. */
  ragDepth?: number;
}

/** The selector that the options ask for, with its name and settings for the manifest. */
export async function openSelector(
  options: SelectorOptions,
): Promise<{ select: Selector; knowledge: string; settings?: object }> {
  const { knowledge = "concepts", ragDepth = 10 } = options;
  if (typeof knowledge === "function") return { select: knowledge, knowledge: knowledge.name || "custom" };
  if (knowledge !== "rag") return { select: knowledge === "none" ? wholeRecord : byConcepts, knowledge };
  if (!Number.isInteger(ragDepth) || ragDepth < 1) throw new RefusedError("`ragDepth` must be a whole number from 1.");
  const { chooseEmbeddingModel } = await import("../../models/embedding/choose-embedding-model.js");
  const { createNearestSelector } = await import("./create-nearest-selector.js");
  const model = await chooseEmbeddingModel(options);
  return {
    select: createNearestSelector(model, ragDepth),
    knowledge,
    settings: { ragDepth, embeddingModel: model.name },
  };
}
