import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { RefusedError } from "../../platform/errors.js";
import { sha256 } from "../../platform/sha256.js";
import { fetchHubFile } from "../network/fetch-hub-file.js";
import type { EmbeddingOptions } from "./embedding-model.js";

export interface OnnxFiles {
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

export function defaultOnnxFiles({ onDownload, signal }: EmbeddingOptions): OnnxFiles {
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
export function onnxFilesIn(folder: string): OnnxFiles {
  const find = (...names: string[]) => names.map((name) => join(folder, name)).find((path) => existsSync(path));
  const weights = find(...WEIGHTS);
  const tokenizer = find("tokenizer.json");
  if (!weights || !tokenizer) {
    throw new RefusedError(
      `${folder} is not a folder with tokenizer.json and model.onnx. For a model on a server, add --embedding-url.`,
    );
  }
  return {
    name: nameOf(resolve(folder), sha256(readFileSync(weights))),
    locate: async () => ({ weights, tokenizer, pooling: find("1_Pooling/config.json") }),
  };
}
