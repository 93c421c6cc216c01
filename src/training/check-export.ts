import type { WEIGHTS } from "../models/encoder/encoder-file.js";
import { openEncoder } from "../models/encoder/open-encoder.js";
import type { ModelInput } from "../models/onnx/open-session.js";
import { RefusedError } from "../platform/refused-error.js";
import { mean } from "../platform/sum.js";

/** How far the outputs in TypeScript lie from PyTorch's. */
export type Agreement = Record<keyof typeof WEIGHTS, { largest: number; mean: number }>;

const TOLERANCE = 0.01;

/** Runs both exported models on inputs for which PyTorch gave `expected`, and refuses an export that went wrong. */
export async function checkExport(
  folder: string,
  { task, inputs, expected }: { task: string; inputs: readonly ModelInput[]; expected: readonly number[][] },
): Promise<Agreement> {
  async function compare(weights: keyof typeof WEIGHTS) {
    const encoder = await openEncoder(folder, { task, weights });
    const outputs: Float32Array[] = [];
    for (const input of inputs) outputs.push(...(await encoder.run(input)));
    await encoder.close();
    const actual = outputs.flatMap((row) => [...row]);
    const gaps = expected.flat().map((value, at) => Math.abs(value - actual[at]));
    return { largest: gaps.reduce((a, b) => Math.max(a, b)), mean: mean(gaps) };
  }
  const agreement = { full: await compare("full"), quantised: await compare("quantised") };
  if (!(agreement.full.largest <= TOLERANCE)) {
    throw new RefusedError(
      "The exported model does not give PyTorch's outputs. Try a BERT or RoBERTa model as --base.",
    );
  }
  return agreement;
}
