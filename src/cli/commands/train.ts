import type { Command } from "commander";
import type { DistillOptions } from "../../training/distill.js";
import type { FinetuneOptions } from "../../training/finetune.js";
import { formatEncoder, formatPretrained, formatVocabulary } from "../../training/format-results.js";
import { DEFAULTS, PRESETS } from "../../training/presets.js";
import type { PretrainOptions } from "../../training/pretrain.js";
import type { TrainVocabularyOptions } from "../../training/train-vocabulary.js";
import { addExamples } from "../add-examples.js";
import { addEmbeddingOptions, type EmbeddingFlags, vectorOptionsFrom } from "../options/embedding-options.js";
import { allowHostOption } from "../options/model-options.js";
import { addNoteOptions, NOTES_HELP } from "../options/note-options.js";
import { choiceOption, parseCount, parseList, parseNumber } from "../options/shared-options.js";
import { addEncoderOptions, addOptimiserOptions, addTrainOutput, runTraining } from "../options/train-options.js";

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
