import { readFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";
import { RefusedError } from "../platform/errors.js";
import { importOptional } from "../platform/optional-packages.js";

interface Tokenizer {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
}

interface Tensor {
  data: unknown;
  dims: readonly number[];
}

interface InferenceSession {
  inputNames: readonly string[];
  outputNames: readonly string[];
  run(feeds: Record<string, Tensor>): Promise<Record<string, Tensor>>;
  release(): Promise<void>;
}

/** The part that is used, declared here so that a user's TypeScript compiles without the optional packages. */
export interface OnnxRuntime {
  InferenceSession: { create(weights: Uint8Array): Promise<InferenceSession> };
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => Tensor;
  Tokenizer: new (tokenizer: object, config: object) => Tokenizer;
}

/** The native runtime where the user has installed it, which is several times faster, and otherwise WebAssembly. */
export async function importOnnxRuntime(purpose: string, advice?: string): Promise<OnnxRuntime> {
  const need = { purpose, advice, packages: ["onnxruntime-web", "@huggingface/tokenizers"] };
  const portable = () => importOptional<OnnxRuntime>("onnxruntime-web", need);
  // The native library uploads telemetry unless this is set before it loads. A worker cannot set it: its env is a copy.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const onnx = await (isMainThread
    ? importOptional<OnnxRuntime>("onnxruntime-node", need).catch(portable)
    : portable());
  const { Tokenizer } = await importOptional<OnnxRuntime>("@huggingface/tokenizers", need);
  return { ...onnx, Tokenizer };
}

/** One sequence. `types` tells a pair's second text from its first, and is all 0 unless given. */
export interface ModelInput {
  ids: number[];
  types?: number[];
}

export interface Session {
  /** The model's first output for sequences of one length, which need no padding. */
  run(batch: readonly ModelInput[]): Promise<{ data: Float32Array; dims: readonly number[] }>;
  close(): Promise<void>;
}

export async function openSession({ InferenceSession, Tensor }: OnnxRuntime, weights: string): Promise<Session> {
  const session = await InferenceSession.create(readFileSync(weights)).catch((cause) => {
    throw new RefusedError(`${weights} did not load as an ONNX model.`, { cause });
  });
  return {
    async run(batch) {
      const valuesOf = (name: string) =>
        batch.flatMap(({ ids, types = ids.map(() => 0) }) =>
          name === "input_ids" ? ids : name === "attention_mask" ? ids.map(() => 1) : types,
        );
      const shape = [batch.length, batch[0].ids.length];
      const feeds = session.inputNames.map((name) => [
        name,
        new Tensor("int64", BigInt64Array.from(valuesOf(name), BigInt), shape),
      ]);
      const { data, dims } = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
      // WebAssembly never yields by itself, which would hold up cancelling and other calls' replies.
      await nextTurn();
      return { data: data as Float32Array, dims };
    },
    close: () => session.release(),
  };
}
