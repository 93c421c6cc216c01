import { type Command, Option } from "commander";
import { READERS, type RunOptions } from "../../engine/run.js";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import type { JsonFlag } from "../terminal/print.js";
import { PREPARATION_PROGRESS } from "../terminal/show-progress.js";
import { choiceOption, parseCount, parseList, parseNumber } from "./shared-options.js";

export type ModelFlags = Omit<RunOptions, "allowHosts"> & JsonFlag & { allowHost?: string[] };

function price(text: string): RunOptions["price"] {
  const [prompt, reply = prompt, ...extra] = text.replaceAll("$", "").split(/[,/]/).map(parseNumber);
  return { prompt, reply: extra.length > 0 ? Number.NaN : reply };
}

export const EXAMPLE_MODEL = "--model qwen3:4b --base-url http://localhost:11434/v1";

export function allowHostOption(): Option {
  return new Option("--allow-host <host>", "let text go to this host outside the machine (repeatable)").argParser(
    parseList,
  );
}

export function addModelOptions(command: Command): Command {
  return command
    .optionsGroup("Model:")
    .addOption(
      choiceOption("--reader <reader>", "who decides (default: rules, or with --model cascade or encoder)", READERS),
    )
    .option(
      "--model <name>",
      "a model at --base-url, a .gguf file, a trained encoder's folder, or `local` to download one",
    )
    .option("--base-url <url>", "an OpenAI-compatible endpoint, such as http://localhost:11434/v1")
    .addOption(allowHostOption())
    .option("--api-version <version>", "use Azure's dated API")
    .option("--concurrency <count>", "calls in flight (default: 4)", parseCount)
    .option("--requests-per-minute <count>", "pace calls to this quota", parseNumber)
    .option("--tokens-per-minute <count>", "pace tokens to this quota", parseNumber)
    .option("--timeout <seconds>", "the longest wait for one call (default: 300 at an endpoint)", parseNumber)
    .option("--context-window <count>", "tokens that the model takes: longer prompts are split", parseCount)
    .option("--token-budget <count>", "stop asking before this many tokens are spent", parseCount)
    .option("--offline", "answer only from the run store in --out")
    .option("--dry-run", "print calls, tokens, cost and a sample prompt; send and write nothing")
    .option("--price <prompt,reply>", "the price of a million tokens of each kind", price);
}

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
