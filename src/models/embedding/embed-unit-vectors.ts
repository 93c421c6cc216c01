import { RefusedError } from "../../platform/refused-error.js";
import type { EmbeddingModel, EmbeddingPurpose } from "./embedding-model.js";

/** Embeds to length 1, so that a dot product is the cosine. Refuses vectors that would corrupt an index. */
export async function embedUnitVectors(
  model: EmbeddingModel,
  texts: readonly string[],
  { purpose, dimensions, signal }: { purpose: EmbeddingPurpose; dimensions?: number; signal?: AbortSignal },
): Promise<Float32Array[]> {
  if (texts.length === 0) return [];
  const vectors = await model.embed(texts, purpose, signal);
  if (vectors.length !== texts.length) {
    throw new RefusedError(`${model.name} gave ${vectors.length} vectors for ${texts.length} texts.`);
  }
  return vectors.map((given) => {
    const vector = new Float32Array(given);
    const expected = dimensions ?? vectors[0]?.length;
    if (vector.length !== expected) {
      throw new RefusedError(
        `${model.name} gave a vector of ${vector.length} numbers, and the others have ${expected}.`,
      );
    }
    let squares = 0;
    for (const value of vector) squares += value * value;
    if (vector.length === 0 || !Number.isFinite(squares)) throw new RefusedError(`${model.name} gave a broken vector.`);
    const length = Math.sqrt(squares) || 1;
    for (let at = 0; at < vector.length; at++) vector[at] /= length;
    return vector;
  });
}
