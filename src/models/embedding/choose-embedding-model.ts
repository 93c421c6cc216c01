import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import pLimit from "p-limit";
import { RefusedError } from "../../platform/errors.js";
import { sha256 } from "../../platform/sha256.js";
import { fetchHubFile } from "../network/download-file.js";
import { checkLangChainClient } from "../network/guard-forwarding.js";
import { importOnnxRuntime, openSession } from "../onnx-runtime.js";
import type { EmbeddingModel, EmbeddingOptions } from "./embedding-model.js";

interface OnnxFiles {
  name: string;
  /** `pooling` is the settings file of a sentence-transformers model. */
  locate(): Promise<{ weights: string; tokenizer: string; pooling?: string }>;
}

/** all-MiniLM-L6-v2 (Apache-2.0) in eight bits: 23 MB. */
const DEFAULT = {
  repository: "Xenova/all-MiniLM-L6-v2",
  weights: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  tokenizer: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};

const WEIGHTS = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

const nameOf = (place: string, hash: string): string => `${basename(place)}@${hash.slice(0, 8)}`;

function defaultOnnxFiles({ onDownload, signal }: EmbeddingOptions): OnnxFiles {
  const fetchFile = (file: string, hash: string, onProgress?: typeof onDownload) =>
    fetchHubFile(DEFAULT.repository, file, { sha256: hash, onProgress, signal });
  return {
    name: nameOf(DEFAULT.repository, DEFAULT.weights),
    locate: async () => ({
      tokenizer: await fetchFile("tokenizer.json", DEFAULT.tokenizer),
      weights: await fetchFile(WEIGHTS[0], DEFAULT.weights, onDownload),
    }),
  };
}

/** A folder laid out as on Hugging Face. */
function onnxFilesIn(folder: string): OnnxFiles {
  const find = (...names: string[]) => names.map((name) => join(folder, name)).find((path) => existsSync(path));
  const weights = find(...WEIGHTS);
  const tokenizer = find("tokenizer.json");
  if (!weights || !tokenizer) {
    throw new RefusedError(
      `${folder} is not a folder with tokenizer.json and model.onnx. For a model on a server, add \`embeddingUrl\`.`,
    );
  }
  return {
    name: nameOf(resolve(folder), sha256(readFileSync(weights))),
    locate: async () => ({ weights, tokenizer, pooling: find("1_Pooling/config.json") }),
  };
}

const MOST_TOKENS = 512;
const TOKENS_PER_BATCH = 512;

const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

async function load(files: OnnxFiles) {
  // The runtimes come first, so that nothing is downloaded in vain.
  const runtime = await importOnnxRuntime(
    "Embedding in this process",
    "An endpoint named with `embeddingUrl` would serve instead.",
  );
  const paths = await files.locate();
  const session = await openSession(runtime, paths.weights);
  const tokenizer = new runtime.Tokenizer(readJson(paths.tokenizer), {});
  const poolsFirstToken = paths.pooling && readJson(paths.pooling).pooling_mode_cls_token;

  function encode(text: string): number[] {
    const { ids } = tokenizer.encode(text);
    return ids.length > MOST_TOKENS ? [...ids.slice(0, MOST_TOKENS - 1), ...ids.slice(-1)] : ids;
  }

  /** All texts of a batch have the same number of tokens, so nothing is padded. */
  async function run(batch: number[][]): Promise<Float32Array[]> {
    const { length } = batch[0];
    const { data, dims } = await session.run(batch.map((ids) => ({ ids })));
    const width = dims[dims.length - 1];
    const rows = dims.length === 3 ? length : 1;
    return batch.map((_, text) => {
      const sum = new Float32Array(width);
      for (let row = 0; row < (poolsFirstToken ? 1 : rows); row++) {
        const start = (text * rows + row) * width;
        for (let at = 0; at < width; at++) sum[at] += data[start + at];
      }
      return sum;
    });
  }

  return { encode, run };
}

/** A sentence encoder that runs in this process. */
function openOnnxModel(files: OnnxFiles): EmbeddingModel {
  let loading: ReturnType<typeof load> | undefined;
  const inTurn = pLimit(1);
  return {
    name: files.name,
    async embed(texts, purpose, signal) {
      loading ??= load(files);
      const { encode, run } = await loading;
      const waiting = texts.map((text, at) => ({ ids: encode(text), at })).sort((a, b) => a.ids.length - b.ids.length);
      const vectors: Float32Array[] = [];
      for (let first = 0; first < waiting.length; ) {
        const { length } = waiting[first].ids;
        // An eight-bit model rounds by the batch. A query goes alone, so that it always gives the same prompt.
        const size = purpose === "query" ? 1 : Math.ceil(TOKENS_PER_BATCH / length);
        const batch = waiting.slice(first, first + size).filter(({ ids }) => ids.length === length);
        const results = await inTurn(() => run(batch.map(({ ids }) => ids)));
        for (const [position, { at }] of batch.entries()) vectors[at] = results[position];
        first += batch.length;
        signal?.throwIfAborted();
      }
      return vectors;
    },
  };
}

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
