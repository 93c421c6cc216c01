import type { EmbeddingModel } from "../../models/embedding/embedding-model.js";
import { embedUnitVectors } from "../../models/embedding/embedding-model.js";
import { cached } from "../../platform/collections.js";
import type { Chart } from "./chart.js";
import type { Criterion } from "./protocol/protocol.js";
import { type Selector, sentencesAround, wholeRecord } from "./select-sentences.js";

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
