import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ModelInput } from "../onnx-runtime.js";

/** What makes a Hugging Face folder an encoder of Chartsift's. */
export const ENCODER_FILE = "chartsift.json";

export const ENCODER_FORMAT_VERSION = 1;

export const WEIGHTS = { quantised: "onnx/model_quantized.onnx", full: "onnx/model.onnx" };

export const isEncoderFolder = (model: unknown): model is string =>
  typeof model === "string" && existsSync(join(model, ENCODER_FILE));

/** A tag that the loss ignores. */
export const UNKNOWN = -1;

/** After its labels, a token that can be linked has an output for each rank of anchor, then a query and a key. */
export const LINK_OUTPUTS = { ranks: 12, width: 16 };

/** What the trainer learns from, with one kind of answer. Places are token positions in the inputs, concatenated. */
export interface Example {
  inputs: Required<ModelInput>[];
  /** A label for each token. */
  tags?: number[];
  /** Beside `tags`: a value's place, an anchor's place, the anchor's rank, and 1 if they are linked. */
  links?: [number, number, number, number][];
  /** The start and end of each option, of which `answer` is one. */
  options?: [number, number][];
  /** The one right option, or else the one right label. */
  answer?: number;
  /** The labels that the text has, and those that the loss ignores. */
  present?: number[];
  doubtful?: number[];
}
