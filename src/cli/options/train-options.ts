import type { Command } from "commander";
import type { NoteOptions } from "../../input/note-options.js";
import { DEFAULT_BASE, DEFAULTS } from "../../training/presets.js";
import type { TrainingOptions } from "../../training/training-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { showProgress, showReading } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";
import { noteOptionsFrom } from "./note-options.js";
import { indexOption, jsonOption, parseCount, parseNumber } from "./shared-options.js";

export function addTrainOutput(command: Command): Command {
  return command.requiredOption("--out <folder>", "the Hugging Face folder to write").addOption(jsonOption());
}

export function addOptimiserOptions(command: Command, rate: string): Command {
  return command
    .option("--learning-rate <rate>", `the highest rate (default: ${rate})`, parseNumber)
    .option("--seed <number>", "the random seed (default: 1)", parseNumber)
    .option("--processes <count>", "processes to train in (default: one for each GPU)", parseCount);
}

/** What `finetune` and `distill` share. */
export function addEncoderOptions(command: Command): Command {
  addTrainOutput(command)
    .addOption(indexOption())
    .option("--inventory <file>", "for abbreviations: a table of short forms and their senses")
    .option("--top <count>", "for codes: how many of the gold's most frequent count (default: 50)", parseCount)
    .option("--notes <path>", "the notes that the gold's ids point into, where it holds no text")
    .option("--negatives", "for the ADE corpus: mix in the sentences that hold no adverse effect")
    .optionsGroup("Training:")
    .option("--base <name>", `the encoder to start from, on the hub or in a folder (default: ${DEFAULT_BASE})`)
    .option("--seeds <count>", `times to train, for a median and deviation (default: ${DEFAULTS.seeds})`, parseCount)
    .option("--epochs <count>", "passes over the examples (default: 3 to 20, by their size)", parseCount)
    .option("--window <count>", `the most tokens read at once (default: ${DEFAULTS.window})`, parseCount)
    .option("--batch-tokens <count>", `the tokens in one step (default: ${DEFAULTS.batchTokens})`, parseCount);
  return addOptimiserOptions(command, "by the task and the encoder's size").optionsGroup("Options:");
}

/** Runs a training with progress on stderr and a clean stop at Ctrl-C, and prints its result. */
export async function runTraining<Flags extends TrainingOptions & NoteOptions & JsonFlag, Result extends object>(
  flags: Flags,
  train: (options: Flags) => Promise<Result>,
  format: (result: Result) => string,
  adviceOnCancel = "Cancelled. Any earlier model in --out is as it was.",
): Promise<void> {
  const result = await withCancel(adviceOnCancel, (signal) =>
    train({ ...flags, ...noteOptionsFrom(flags), signal, onRead: showReading, onStep: showProgress }),
  );
  printResult(flags, result, () => format(result));
}
