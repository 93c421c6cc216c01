import { importOptional } from "../../platform/optional-packages.js";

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
