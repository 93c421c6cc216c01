import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { checkCount, RefusedError } from "../platform/errors.js";
import type { ChatModel } from "./chat-model.js";

export interface ModelOptions {
  /** A model's name at an endpoint, a `.gguf` file, `local`, a LangChain chat model, or a `ChatModel` of your own. */
  model?: string | BaseChatModel | ChatModel;
  /** By default OPENAI_BASE_URL, then AZURE_OPENAI_ENDPOINT, then OpenAI's. */
  baseUrl?: string;
  /** A key or bearer token, or a function that gives a fresh one. By default from the usual variables. */
  apiKey?: string | (() => Promise<string>);
  /** Selects Azure's dated API in place of its v1 API. */
  apiVersion?: string;
  /** The hosts outside this machine that may receive note text. */
  allowHosts?: readonly string[];
  /** Calls in flight. */
  concurrency?: number;
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  /** Seconds for one call. */
  timeout?: number;
  /** In tokens. A longer prompt is split without being sent. */
  contextWindow?: number;
  /** The most tokens, prompts and replies together, that this run may spend. */
  tokenBudget?: number;
  /** Answers from the run store alone. */
  offline?: boolean;
  /** Counts what would be sent, and neither sends nor writes anything. */
  dryRun?: boolean;
  /** For a million tokens. */
  price?: { prompt: number; reply: number };
  /** Reports the download of `local`. */
  onDownload?: (received: number, total: number | undefined) => void;
  signal?: AbortSignal;
}

/** Refuses a limit that would silently be no limit. */
export function checkModelOptions(options: ModelOptions): void {
  for (const name of ["concurrency", "contextWindow", "tokenBudget"] as const) checkCount(name, options[name]);
  for (const name of ["requestsPerMinute", "tokensPerMinute", "timeout"] as const) {
    const value = options[name];
    if (value !== undefined && !(value > 0)) throw new RefusedError(`\`${name}\` must be a number above 0.`);
  }
  if (options.price && !(options.price.prompt >= 0 && options.price.reply >= 0)) {
    throw new RefusedError(
      "`price` must be that of a million prompt tokens and of a million reply tokens, as in 0.15,0.60.",
    );
  }
}
