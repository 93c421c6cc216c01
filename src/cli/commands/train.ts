import type { Command } from "commander";
import type { NoteOptions } from "../../input/note-options.js";
import type { DistillOptions } from "../../training/distill.js";
import type { FinetuneOptions } from "../../training/finetune.js";
import type { PretrainOptions } from "../../training/pretrain.js";
import { formatEncoder, formatPretrained, formatVocabulary } from "../../training/results.js";
import type { TrainVocabularyOptions } from "../../training/train-vocabulary.js";
import { DEFAULT_BASE, DEFAULTS, PRESETS, type TrainingOptions } from "../../training/training-options.js";
import { addExamples } from "../add-examples.js";
import {
  addEmbeddingOptions,
  allowHostOption,
  type EmbeddingFlags,
  vectorOptionsFrom,
} from "../options/model-options.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import {
  choiceOption,
  indexOption,
  jsonOption,
  parseCount,
  parseList,
  parseNumber,
} from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print.js";
import { showProgress, showReading } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";

function addTrainOutput(command: Command): Command {
  return command.requiredOption("--out <folder>", "the Hugging Face folder to write").addOption(jsonOption());
}

function addOptimiserOptions(command: Command, rate: string): Command {
  return command
    .option("--learning-rate <rate>", `the highest rate (default: ${rate})`, parseNumber)
    .option("--seed <number>", "the random seed (default: 1)", parseNumber)
    .option("--processes <count>", "processes to train in (default: one for each GPU)", parseCount);
}

/** What `finetune` and `distill` share. */
function addEncoderOptions(command: Command): Command {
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
async function runTraining<Flags extends TrainingOptions & NoteOptions & JsonFlag, Result extends object>(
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

function addVocabulary(train: Command): void {
  const command = addTrainOutput(train.command("vocabulary"))
    .description("learn a cased WordPiece vocabulary from notes")
    .argument("<notes...>", NOTES_HELP)
    .option("--size <count>", `the most tokens (default: ${DEFAULTS.vocabularySize})`, parseCount)
    .option("--against <name>", `a vocabulary to compare with (repeatable; default: ${DEFAULTS.against})`, parseList);
  addExamples(command, "train vocabulary notes.csv --out models/vocabulary");
  addNoteOptions(command).action(async (notes: string[], flags: TrainVocabularyOptions) => {
    const { trainVocabulary } = await import("../../training/train-vocabulary.js");
    await runTraining(flags, (options) => trainVocabulary(notes, options), formatVocabulary);
  });
}

function addPretrain(train: Command): void {
  const command = addTrainOutput(train.command("pretrain"))
    .description("pre-train an encoder on notes, by masked language modelling")
    .argument("<notes...>", NOTES_HELP)
    .option("--vocabulary <folder>", "train from scratch, with this vocabulary")
    .option("--base <name>", "go on from this encoder, on the hub or in a folder")
    .addOption(choiceOption("--preset <name>", "the size and schedule (default: tiny)", Object.keys(PRESETS)))
    .option("--steps <count>", "steps in both phases together (default: the preset's)", parseCount)
    .option("--batch <count>", "the sequences in one step (default: the preset's)", parseCount)
    .option("--checkpoint-every <count>", "steps between checkpoints (default: a tenth, at most 1000)", parseCount);
  addOptimiserOptions(command, "the preset's, or 1e-4 with --base");
  addExamples(
    command,
    "train pretrain notes.csv --vocabulary models/vocabulary --preset small --out models/small",
    "train pretrain notes.csv --base google-bert/bert-base-cased --steps 3000 --out models/continued",
  );
  addNoteOptions(command).action(async (notes: string[], flags: PretrainOptions) => {
    const { pretrain } = await import("../../training/pretrain.js");
    const advice = "Cancelled. The same command resumes from the last checkpoint.";
    await runTraining(flags, (options) => pretrain(notes, options), formatPretrained, advice);
  });
}

function addFinetune(train: Command): void {
  const command = train
    .command("finetune")
    .description("teach an encoder a task from labelled notes, and export it as ONNX")
    .argument("<gold...>", "labelled notes, in any format that `evaluate` takes for the task")
    .requiredOption(
      "--task <name>",
      "relations, entities, codes, inference, any other that `extract` has, or a YAML file",
    )
    .option("--test <path>", "other gold to score on (default: the held-out third)")
    .option("--limit <count>", "learn from this many cases, and score on as many", parseCount);
  addExamples(command, "train finetune brat/ --task relations --out models/drugs");
  addEncoderOptions(command).action(async (gold: string[], flags: FinetuneOptions) => {
    const { finetune } = await import("../../training/finetune.js");
    await runTraining(flags, (options) => finetune(gold, options), formatEncoder);
  });
}

function addDistill(train: Command): void {
  const command = train
    .command("distill")
    .description("teach an encoder the cleanest labels of a finished run")
    .argument("<run>", "the --out of `extract` or `evaluate`")
    .argument("[notes...]", "the run's notes, if they have moved")
    .option("--keep <share>", `the share of labels to keep; 1 keeps all (default: ${DEFAULTS.keep})`, parseNumber)
    .option("--gold <path>", "score on this gold's held-out third (default: agreement with the teacher)")
    .option("--task <file>", "the run's YAML file, where its task is your own");
  addExamples(command, "train distill out/senses --out models/senses");
  addEmbeddingOptions(addEncoderOptions(command)).addOption(allowHostOption());
  addNoteOptions(command).action(async (run: string, input: string[], flags: DistillOptions & EmbeddingFlags) => {
    const { distill } = await import("../../training/distill.js");
    await runTraining(
      flags,
      (options) => distill(run, { ...options, ...vectorOptionsFrom(flags), input }),
      formatEncoder,
    );
  });
}

export function addTrainCommand(program: Command): void {
  const train = program.command("train").description("train a small encoder that runs on this machine");
  for (const add of [addVocabulary, addPretrain, addFinetune, addDistill]) add(train);
  addExamples(train, "train finetune brat/ --task relations --out models/drugs");
}
