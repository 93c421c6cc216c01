import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import { RefusedError } from "../../platform/errors.js";
import type { ModelOptions } from "../model-options.js";

/** A query may be note text. Some models embed it differently from the documents that it is to find. */
type EmbeddingPurpose = "document" | "query";

export interface EmbeddingModel {
  /** Recorded beside the vectors, since those of two models cannot be compared. */
  name: string;
  /** One vector a text, in order. They need not be normalised. */
  embed(texts: readonly string[], purpose: EmbeddingPurpose, signal?: AbortSignal): Promise<ArrayLike<number>[]>;
}

export interface EmbeddingOptions extends Pick<ModelOptions, "allowHosts" | "onDownload" | "signal"> {
  /**
   * A folder that holds an ONNX model, a model's name at `embeddingUrl`, LangChain `Embeddings`, or an `EmbeddingModel`
   * of your own. By default all-MiniLM-L6-v2, downloaded once and run in this process.
   */
  embeddingModel?: string | EmbeddingsInterface | EmbeddingModel;
  /** An OpenAI-compatible endpoint. */
  embeddingUrl?: string;
}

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
