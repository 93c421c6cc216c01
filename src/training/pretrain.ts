import { createHash } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { NoteInput } from "../engine/open-notes.js";
import type { NoteOptions } from "../input/note-options.js";
import { RefusedError } from "../platform/errors.js";
import { writeTogether } from "../platform/files/private-file.js";
import { sha256 } from "../platform/sha256.js";
import { learnFromNotes } from "./learn-from-notes.js";
import type { Trainer } from "./open-trainer.js";
import { formatPretrained, type PretrainedModel } from "./results.js";
import { checkLeast, type OptimiserOptions, PRESETS, type Preset, type TrainingOptions } from "./training-options.js";
import { CHECKPOINTS, shortName, writeModelFolder } from "./write-model-folder.js";

export interface PretrainOptions extends TrainingOptions, OptimiserOptions, NoteOptions {
  /** To train from scratch: a folder that `trainVocabulary` wrote, or any model whose vocabulary will do. */
  vocabulary?: string;
  /** To go on from a model: its name on the hub, or its folder. */
  base?: string;
  /** The model's size, and the defaults of `steps`, `batch` and `learningRate`. */
  preset?: Preset;
  steps?: number;
  /** The sequences in one step. */
  batch?: number;
  /** The steps between checkpoints. */
  checkpointEvery?: number;
}

interface Losses extends Pick<PretrainedModel, "parameters" | "resumedAt">, Record<"before" | "after", number[]> {}

const CONTINUING_RATE = 1e-4;
const WIDTH_OF_A_HEAD = 64;

/** Writes the notes as one run of 32-bit ids, and those held out as another. */
async function writeIds(input: NoteInput, vocabulary: string, trainer: Trainer, options: PretrainOptions) {
  const pieces = await trainer.piecesOf(vocabulary);
  const bytesOf = (text: string) =>
    new Uint8Array(Uint32Array.from([...pieces.split(text).ids, pieces.closing]).buffer);
  return writeTogether(trainer.work, async (open) => {
    const [training, unseen] = [open("training.bin"), open("held-out.bin")];
    const hash = createHash("sha256");
    let tokens = 0;
    function learn(text: string): void {
      const bytes = bytesOf(text);
      training.write(bytes);
      hash.update(bytes);
      tokens += bytes.length / Uint32Array.BYTES_PER_ELEMENT;
    }
    const { learnt, heldOut } = await learnFromNotes(input, learn, options);
    for (const text of heldOut) unseen.write(bytesOf(text));
    return { tokens, hash: hash.digest("hex"), notes: { training: learnt, heldOut: heldOut.length } };
  });
}

/** Pre-trains by masked language modelling: two thirds of the steps on 128 tokens, and the rest on 512. */
export async function pretrain(input: NoteInput, options: PretrainOptions): Promise<PretrainedModel> {
  const { out, base, vocabulary = base, preset = "tiny", seed = 1, processes } = options;
  if (!vocabulary || (base && options.vocabulary)) {
    throw new RefusedError("Give `vocabulary` to train from scratch, or else `base` to go on from a model.");
  }
  if (!Object.hasOwn(PRESETS, preset))
    throw new RefusedError(`\`preset\` is one of ${Object.keys(PRESETS).join(", ")}.`);
  checkLeast(options, { steps: 2, batch: 1, checkpointEvery: 1, seed: 0, processes: 1 });
  const { layers, width, ...usual } = PRESETS[preset];
  const { steps = usual.steps, batch = usual.batch } = options;
  const rate = options.learningRate ?? (base ? CONTINUING_RATE : usual.learningRate);
  const { checkpointEvery = Math.min(1000, Math.ceil(steps / 10)) } = options;
  const short = Math.round((steps * 2) / 3);
  const phases = [
    { length: 128, steps: short },
    { length: 512, steps: steps - short },
  ];
  const shape = {
    num_hidden_layers: layers,
    hidden_size: width,
    num_attention_heads: width / WIDTH_OF_A_HEAD,
    intermediate_size: 4 * width,
    attention_probs_dropout_prob: 0,
  };
  const schedule = { phases, batch, rate, seed, ...(base ? { base } : { shape }) };

  let checkpoints = "";
  const trained = await writeModelFolder("pre-trained model", options, async (trainer) => {
    const { hash, ...read } = await writeIds(input, vocabulary, trainer, options);
    const own = CHECKPOINTS + sha256(hash + JSON.stringify(schedule)).slice(0, 8);
    const other = readdirSync(out).find((name) => name.startsWith(CHECKPOINTS) && name !== own);
    if (other) {
      throw new RefusedError(
        `${join(out, other)} is from other notes or settings. Repeat that command to resume it, or delete it to start anew.`,
      );
    }
    checkpoints = join(out, own);
    const [tokens, unseen, folder] = ["training.bin", "held-out.bin", "model"].map((name) => join(trainer.work, name));
    const files = { tokens, held_out: unseen, tokenizer: vocabulary, checkpoints, out: folder };
    const job = { ...schedule, ...files, checkpoint_every: checkpointEvery, processes };
    const { before, after, ...rest } = await trainer.run<Losses>("pretrain", job, "Pre-training");
    const measured = phases.map((phase, at) => ({ ...phase, before: before[at], after: after[at] }));
    const result = { base: base && shortName(base), ...rest, ...read, batch, phases: measured };
    return { folder, result, title: "A clinical masked language model", base, summary: formatPretrained(result) };
  });
  rmSync(checkpoints, { recursive: true, force: true });
  return trained;
}
