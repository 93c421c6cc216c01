import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import { RefusedError } from "../../platform/errors.js";
import { checkLangChainClient } from "../network/check-langchain-client.js";
import type { EmbeddingModel, EmbeddingOptions } from "./embedding-model.js";
import { defaultOnnxFiles, onnxFilesIn, openOnnxModel } from "./open-onnx-model.js";

/** Embeddings have no callbacks in LangChain, so its tracing and verbose log never see these texts. */
function fromLangChain(embeddings: EmbeddingsInterface, { allowHosts }: EmbeddingOptions): EmbeddingModel {
  const guard = checkLangChainClient(embeddings, allowHosts);
  const named = "model" in embeddings && typeof embeddings.model === "string" && embeddings.model;
  return {
    name: named || embeddings.constructor.name,
    async embed(texts, purpose, signal) {
      await guard(signal);
      const vectors = purpose === "document" ? await embeddings.embedDocuments([...texts]) : [];
      if (purpose === "query") for (const text of texts) vectors.push(await embeddings.embedQuery(text));
      guard.hasAnswered = true;
      return vectors;
    },
  };
}

/** A local model is downloaded and loaded only when it first has something to embed. */
export async function chooseEmbeddingModel(options: EmbeddingOptions): Promise<EmbeddingModel> {
  const { embeddingModel: model, embeddingUrl } = options;
  if (typeof model === "object") return "embed" in model ? model : fromLangChain(model, options);
  if (embeddingUrl === undefined) {
    return openOnnxModel(model === undefined ? defaultOnnxFiles(options) : onnxFilesIn(model));
  }
  if (model === undefined) throw new RefusedError("`embeddingUrl` needs `embeddingModel`, the model's name there.");
  const { openEmbeddingEndpoint } = await import("./open-embedding-endpoint.js");
  return openEmbeddingEndpoint(model, embeddingUrl, options.allowHosts);
}
