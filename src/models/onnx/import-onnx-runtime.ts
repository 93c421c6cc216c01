import { isMainThread } from "node:worker_threads";
import { importOptional } from "../../platform/optional-packages.js";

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
