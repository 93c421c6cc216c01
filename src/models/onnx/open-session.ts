import { readFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { RefusedError } from "../../platform/errors.js";
import type { OnnxRuntime } from "./import-onnx-runtime.js";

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
