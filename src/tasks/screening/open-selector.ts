import {
  type EmbeddingModel,
  type EmbeddingOptions,
  embedUnitVectors,
} from "../../models/embedding/embedding-model.js";
import { cached } from "../../platform/collections.js";
import { checkCount } from "../../platform/errors.js";
import type { Chart } from "./chart.js";
import type { Criterion } from "./protocol/protocol.js";
import { byConcepts, type Selector, sentencesAround, wholeRecord } from "./select-sentences.js";

/** Selects the `depth` sentences whose embeddings are nearest to the criterion's question. */
export function createNearestSelector(model: EmbeddingModel, depth: number): Selector {
  const records = new WeakMap<Chart, Promise<Float32Array[]>>();
  const questions = new WeakMap<Criterion, Promise<Float32Array[]>>();

  return async ({ chart, criterion, evidence, signal }) => {
    const sentences = wholeRecord({ chart });
    if (sentences.length <= depth) return sentences;
    const texts = () => sentences.map(({ note, start, end }) => note.text.slice(start, end));
    const [[question], vectors] = await Promise.all([
      cached(questions, criterion, () => embedUnitVectors(model, [criterion.question], { purpose: "query", signal })),
      cached(records, chart, () => embedUnitVectors(model, texts(), { purpose: "document", signal })),
    ]);
    const nearest = vectors
      .map((vector, position) => ({
        position,
        cosine: vector.reduce((sum, value, at) => sum + value * question[at], 0),
      }))
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, depth);
    return sentencesAround(chart, [...evidence, ...nearest.map(({ position }) => sentences[position])]);
  };
}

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
  checkCount("ragDepth", ragDepth);
  const { chooseEmbeddingModel } = await import("../../models/embedding/choose-embedding-model.js");
  const model = await chooseEmbeddingModel(options);
  return {
    select: createNearestSelector(model, ragDepth),
    knowledge,
    settings: { ragDepth, embeddingModel: model.name },
  };
}
