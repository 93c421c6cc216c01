import type { Command } from "commander";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import { PREPARATION_PROGRESS } from "../terminal/show-progress.js";

export interface EmbeddingFlags {
  embeddingModel?: string;
  embeddingUrl?: string;
  allowHost?: string[];
}

export function addEmbeddingOptions(command: Command): Command {
  return command
    .option("--embedding-model <name>", "an ONNX folder, or a model at --embedding-url (default: all-MiniLM-L6-v2)")
    .option("--embedding-url <url>", "an OpenAI-compatible endpoint for embeddings");
}

export function vectorOptionsFrom({ embeddingModel, embeddingUrl, allowHost }: EmbeddingFlags): VectorOptions {
  return { embeddingModel, embeddingUrl, allowHosts: allowHost, ...PREPARATION_PROGRESS };
}
