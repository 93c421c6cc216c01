import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { RefusedError } from "../../platform/errors.js";
import { importOptional } from "../../platform/optional-packages.js";
import { type ChatModel, type ChatRequest, TooLongError } from "../chat-model.js";

// The little of node-llama-cpp that is used, declared here so that the build does not need the package.

export type ChatTurn = { type: "system" | "user"; text: string } | { type: "model"; response: string[] };

interface LlamaModel {
  tokenizer: unknown;
  createContext(options: {
    contextSize: { max: number };
  }): Promise<{ contextSize: number; getSequence(): LlamaSequence }>;
}

interface LlamaSequence {
  tokenMeter: { usedOutputTokens: number };
}

interface ChatWrapper {
  generateContextState(options: { chatHistory: ChatTurn[] }): {
    contextText: { tokenize(tokenizer: unknown): number[] };
  };
}

export interface Llama {
  maxThreads: number;
  cpuMathCores: number;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
  createGrammarForJsonSchema(schema: object): Promise<{ grammar: string }>;
  createGrammar(options: { grammar: string }): Promise<object>;
  dispose(): Promise<void>;
}

export interface LlamaRuntime {
  getLlama(options: { build: "never"; logLevel: "error" }): Promise<Llama>;
  resolveChatWrapper(model: LlamaModel, options: object): ChatWrapper;
  LlamaChat: new (options: {
    contextSequence: LlamaSequence;
    chatWrapper: ChatWrapper;
  }) => {
    generateResponse(
      history: ChatTurn[],
      options: object,
    ): Promise<{ response: string; metadata: { stopReason: string } }>;
  };
}

export function importLlamaRuntime(): Promise<LlamaRuntime> {
  return importOptional("node-llama-cpp", { purpose: "A model in this process" });
}

const SAMPLES = 64;
const SAMPLE_BYTES = 64 * 1024;

/** Tells model files apart by content. It hashes samples from end to end, as the whole file would take seconds. */
export function fingerprintGguf(path: string): string {
  if (!existsSync(path))
    throw new RefusedError(`There is no model file at ${path}. For a model on a server, add \`baseUrl\`.`);
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const hash = createHash("sha256").update(String(size));
    const sample = Buffer.alloc(SAMPLE_BYTES);
    for (let at = 0; at < SAMPLES; at++) {
      const length = readSync(descriptor, sample, 0, SAMPLE_BYTES, Math.floor((size * at) / SAMPLES));
      if (at === 0 && sample.toString("latin1", 0, 4) !== "GGUF") throw new RefusedError(`${path} is not a GGUF file.`);
      hash.update(sample.subarray(0, length));
    }
    return hash.digest("hex").slice(0, 16);
  } finally {
    closeSync(descriptor);
  }
}

// Longer windows cost gigabytes, and small models read them poorly.
const DEFAULT_WINDOW = 8192;

/** The library's grammar lets a model indent its JSON and makes it end on blank lines, which doubles a short reply. */
async function oneLineGrammar(llama: Llama, schema: object): Promise<object> {
  const { grammar } = await llama.createGrammarForJsonSchema(schema);
  return llama.createGrammar({
    grammar: grammar
      .replace(/^(whitespace-\S+ ::=).*/gm, '$1 ""')
      .replace(/^(comma-whitespace-\S+ ::=).*/gm, '$1 "," [ ]?')
      .replace(String.raw` "\n\n\n\n" [\n]*`, ""),
  });
}

/** A GGUF file run in this process, one call at a time. The prefix that a prompt shares with the last is not read again. */
export async function openGgufModel(
  runtime: LlamaRuntime,
  path: string,
  contextWindow = DEFAULT_WINDOW,
): Promise<ChatModel & { close(): Promise<void> }> {
  const llama = await runtime.getLlama({ build: "never", logLevel: "error" });
  // By default it takes four threads or more, which crawls on fewer cores.
  llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
  const model = await llama.loadModel({ modelPath: path }).catch(async (cause: Error) => {
    await llama.dispose();
    throw new RefusedError(`${path} could not be loaded as a model: ${cause.message}`, { cause });
  });
  const context = await model.createContext({ contextSize: { max: contextWindow } });
  const sequence = context.getSequence();
  // A date in the template would change the prompt from day to day, and a grammar leaves no place for thoughts.
  const chatWrapper = runtime.resolveChatWrapper(model, {
    customWrapperSettings: {
      qwen: { thoughts: "discourage" },
      "llama3.1": { todayDate: null },
      "llama3.2-lightweight": { todayDate: null },
    },
  });
  const chat = new runtime.LlamaChat({ contextSequence: sequence, chatWrapper });

  async function complete({ system, user, schema, maxReplyTokens, signal }: ChatRequest) {
    // The whole history, every time: nothing of an earlier item is part of it.
    const chatHistory: ChatTurn[] = [
      { type: "system", text: system },
      { type: "user", text: user },
      { type: "model", response: [] },
    ];
    const promptTokens = chatWrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer).length;
    if (promptTokens + maxReplyTokens >= context.contextSize) {
      throw new TooLongError(`the prompt is past the context window of ${context.contextSize} tokens`);
    }
    const before = sequence.tokenMeter.usedOutputTokens;
    const { response, metadata } = await chat.generateResponse(chatHistory, {
      grammar: schema && (await oneLineGrammar(llama, schema)),
      maxTokens: maxReplyTokens,
      temperature: 0,
      repeatPenalty: false,
      // By default a prompt that fills nine tenths of the window is shortened to make room.
      contextShift: { size: 1 },
      signal,
    });
    const reply = { text: response, promptTokens, replyTokens: sequence.tokenMeter.usedOutputTokens - before };
    if (metadata.stopReason === "maxTokens") throw new TooLongError("the reply was cut off", reply);
    return reply;
  }

  return { name: basename(path), complete, close: () => llama.dispose() };
}
