import { RefusedError } from "../platform/errors.js";

/** Sizes of BERT, with schedules to match. `batch` counts sequences, over all GPUs and accumulated passes. */
export const PRESETS = {
  tiny: { layers: 2, width: 128, steps: 600, batch: 16, learningRate: 2e-3 },
  small: { layers: 4, width: 256, steps: 20_000, batch: 128, learningRate: 1e-3 },
  medium: { layers: 8, width: 512, steps: 100_000, batch: 512, learningRate: 5e-4 },
  base: { layers: 12, width: 768, steps: 500_000, batch: 2048, learningRate: 2e-4 },
};

export type Preset = keyof typeof PRESETS;

export const DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2";

export const DEFAULTS = {
  vocabularySize: 64_000,
  against: "google-bert/bert-base-cased",
  seeds: 3,
  window: 256,
  batchTokens: 1024,
  keep: 0.75,
};

export interface TrainingOptions {
  /** The Hugging Face folder to write. */
  out: string;
  signal?: AbortSignal;
  /** Called often, with the stage that the work is in and how far that has come. */
  onStep?: (stage: string, done: number, total: number | undefined, detail?: string) => void;
  onWarning?: (message: string) => void;
}

export interface OptimiserOptions {
  learningRate?: number;
  seed?: number;
  /** By default one for each GPU. */
  processes?: number;
}

/** Refuses any of these options that is given and is no whole number, or is too low. */
export function checkLeast<Options extends OptimiserOptions | object>(
  options: Options,
  least: Partial<Record<keyof Options & string, number>>,
): void {
  for (const [name, value] of Object.entries(options)) {
    const lowest = least[name as keyof typeof least];
    if (value === undefined) continue;
    if (name === "learningRate" && !(value > 0 && value < 1)) {
      throw new RefusedError("`learningRate` must be above 0 and below 1, such as 5e-5.");
    }
    if (lowest !== undefined && !(Number.isInteger(value) && value >= lowest)) {
      throw new RefusedError(`\`${name}\` must be a whole number, and at least ${lowest}.`);
    }
  }
}
