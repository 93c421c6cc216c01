// Of training, the table has only the wall time in full: its CPU time and memory leave out the Python process.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENCODER_FILE } from "../../../../dist/models/encoder/encoder-file.js";
import { extract, MEGABYTES } from "./note-cases.mjs";

const FEW_NOTES = { ...MEGABYTES, usual: 0.02 };
const BRIEFLY = { seeds: 1, epochs: 1 };

const vocabulary = (inputs) =>
  inputs.madeBy("vocabulary", async (out) => ["trainVocabulary", [await inputs.notes(1)], { out, against: [] }]);

const base = (inputs) =>
  inputs.madeBy("base", async (out) => [
    "pretrain",
    [await inputs.notes(FEW_NOTES.usual)],
    { out, vocabulary: await vocabulary(inputs), steps: 2 },
  ]);

const train = (name, library, sizes, prepare) => ({
  ...sizes,
  name: `train ${name}`,
  command: `train ${name}`,
  library,
  needs: "training",
  prepare: async (context) => ({ ...(await prepare(context)), out: context.out }),
});

export const encoderCases = [
  {
    ...FEW_NOTES,
    name: "extract by an encoder",
    command: "extract",
    library: (args, options) => extract(args[0]).library(args, options),
    needs: "encoder",
    async prepare({ inputs, amount, out, encoder }) {
      const { task } = JSON.parse(readFileSync(join(encoder, ENCODER_FILE), "utf8"));
      return { args: [task, await inputs.notes(amount)], reader: "encoder", model: encoder, out };
    },
  },
  train("vocabulary", "trainVocabulary", MEGABYTES, async ({ inputs, amount }) => ({
    args: [await inputs.notes(amount)],
    against: [await vocabulary(inputs)],
  })),
  train("pretrain", "pretrain", { unit: "steps", usual: 5 }, async ({ inputs, amount }) => ({
    args: [await inputs.notes(1)],
    vocabulary: await vocabulary(inputs),
    steps: amount,
  })),
  train("finetune", "finetune", { ...FEW_NOTES, small: undefined }, async ({ inputs, amount }) => ({
    args: [await inputs.gold(amount, "brat")],
    task: "relations",
    base: await base(inputs),
    ...BRIEFLY,
  })),
  train(
    "distill",
    ([run], options) => ["distill", run, options],
    { ...FEW_NOTES, small: undefined },
    async ({ inputs, amount }) => {
      const teach = async (out) => ["extractTask", "medications", [await inputs.notes(amount)], { out }];
      return { args: [await inputs.madeBy(`teacher-${amount}`, teach)], base: await base(inputs), keep: 1, ...BRIEFLY };
    },
  ),
];
