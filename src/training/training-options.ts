import { RefusedError } from "../platform/errors.js";
import { flagOf } from "../platform/flag-of.js";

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
      throw new RefusedError("--learning-rate must be above 0 and below 1, such as 5e-5.");
    }
    if (lowest !== undefined && !(Number.isInteger(value) && value >= lowest)) {
      throw new RefusedError(`${flagOf(name)} must be a whole number, and at least ${lowest}.`);
    }
  }
}
