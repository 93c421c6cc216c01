import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { withChosenIndex } from "../engine/choose-index.js";
import type { Encoding, Finding, InputShape, TrainingNote } from "../engine/task.js";
import type { GoldOptions, TestSet } from "../evaluation/benchmark.js";
import type { Index } from "../indexing/open-index.js";
import { ENCODER_FILE, ENCODER_FORMAT_VERSION, LINK_OUTPUTS, type WEIGHTS } from "../models/encoder/encoder-file.js";
import { openEncoder } from "../models/encoder/open-encoder.js";
import type { ModelInput } from "../models/onnx-runtime.js";
import { cached, mean, sum } from "../platform/collections.js";
import { RefusedError } from "../platform/errors.js";
import { openPrivateFile } from "../platform/files/private-file.js";
import { jsonFile, jsonLines } from "../platform/json.js";
import { findTask } from "../tasks/built-in-tasks.js";
import type { Trainer } from "./open-trainer.js";
import { deviation, formatEncoder, median, type TrainedEncoder } from "./results.js";
import { checkLeast, DEFAULT_BASE, DEFAULTS, type OptimiserOptions, type TrainingOptions } from "./training-options.js";
import { shortName, writeModelFolder } from "./write-model-folder.js";

const INPUTS_CHECKED = 8;

/** Writes the trainer's examples as JSON Lines. `checks` are inputs on which to compare PyTorch and TypeScript. */
async function writeExamples(path: string, trainSet: readonly TrainingNote[], encoding: Encoding, shape: InputShape) {
  const labels = new Map<string, number>();
  const checks: ModelInput[] = [];
  let [examples, tokens] = [0, 0];
  const file = openPrivateFile(path);
  try {
    for (const sample of trainSet) {
      const own = await encoding.examples(sample, shape, (name) => cached(labels, name, () => labels.size));
      file.write(jsonLines(own));
      examples += own.length;
      tokens += sum(own.flatMap(({ inputs }) => inputs.map(({ ids }) => ids.length)));
      checks.push(...own.slice(0, INPUTS_CHECKED - checks.length).map(({ inputs }) => inputs[0]));
    }
    file.commit();
  } finally {
    file.discard();
  }
  if (examples === 0 || trainSet.every(({ rows }) => rows.length === 0)) {
    throw new RefusedError("The notes to train on have no labels to learn from.");
  }
  return { labels: [...labels.keys()], examples, tokens, checks };
}

const TOLERANCE = 0.01;

/** Runs both exported models on inputs for which PyTorch gave `expected`, and refuses an export that went wrong. */
async function checkExport(folder: string, task: string, inputs: readonly ModelInput[], expected: number[][]) {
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
      "The exported model does not give PyTorch's outputs. Try a BERT or RoBERTa model as `base`.",
    );
  }
  return agreement;
}

export interface EncoderTrainingOptions
  extends TrainingOptions,
    OptimiserOptions,
    Omit<GoldOptions, "split" | "limit"> {
  /** The index's folder. */
  index?: string;
  /** The encoder to start from: a name on the hub, or a folder. */
  base?: string;
  /** How many times to train. `seed` is the first's. */
  seeds?: number;
  /** By default enough for about a million tokens, from 3 to 20. */
  epochs?: number;
  /** The most tokens read at once. */
  window?: number;
  /** The tokens in one step, for each process. */
  batchTokens?: number;
}

/** What an encoder learns from, and what it is scored on. */
interface Dataset extends Pick<TrainedEncoder, "task" | "teacher"> {
  encoding: Encoding;
  trainSet: readonly TrainingNote[];
  testSet: TestSet;
}

const TOKENS_TO_SEE = 1_000_000;

async function scoreHeldOut(
  folder: string,
  { task, encoding, testSet }: Dataset,
  { mapper }: Index,
  { signal, onStep }: TrainingOptions,
) {
  const encoder = await openEncoder(folder, { task, signal });
  const rows = new Map<string, Finding[]>();
  try {
    for (const note of testSet.notes) {
      rows.set(note.id, await encoding.read(mapper.tag(note), encoder, testSet.targets?.get(note.id)));
      onStep?.("Scoring", rows.size, testSet.notes.length);
    }
  } finally {
    await encoder.close();
  }
  return testSet.score(rows);
}

/** Trains once for each seed, scores each on the held-out notes, and keeps the median one. */
async function fitEncoder(dataset: Dataset, index: Index, trainer: Trainer, options: EncoderTrainingOptions) {
  const { task, encoding, trainSet, testSet, teacher } = dataset;
  const { base = DEFAULT_BASE, window = DEFAULTS.window, seed: firstSeed = 1 } = options;
  if (testSet.notes.length === 0) throw new RefusedError("There are too few patients to hold any out for scoring.");
  const path = join(trainer.work, "examples.jsonl");
  const pieces = await trainer.piecesOf(base);
  const { labels, checks, ...size } = await writeExamples(path, trainSet, encoding, { pieces, window });
  // Without swapped mentions each epoch is the same, and the model soon overfits, also to a teacher's mistakes.
  const mostEpochs = encoding.swapsMentions ? 20 : 8;
  const { epochs = Math.min(mostEpochs, Math.max(3, Math.round(TOKENS_TO_SEE / size.tokens))) } = options;
  const layout = { labels: labels.length, ...(encoding.hasLinks ? LINK_OUTPUTS : { ranks: 0, width: 0 }) };
  const { learningRate: rate, batchTokens = DEFAULTS.batchTokens, processes } = options;
  const schedule = { window, epochs, rate, batch_tokens: batchTokens, processes };
  const job = { examples: path, base, labels, layout, swaps_mentions: encoding.swapsMentions, checks, ...schedule };

  const seeds = Array.from({ length: options.seeds ?? DEFAULTS.seeds }, (_, at) => firstSeed + at);
  const runs: { seed: number; out: string; expected: number[][]; scores: Record<string, number> }[] = [];
  for (const [at, seed] of seeds.entries()) {
    const out = join(trainer.work, `seed-${seed}`);
    const stage = `Training ${at + 1} of ${seeds.length}`;
    const expected = await trainer.run<number[][]>("finetune", { ...job, seed, out }, stage);
    const settings = { formatVersion: ENCODER_FORMAT_VERSION, task, labels, window };
    writeFileSync(join(out, ENCODER_FILE), jsonFile(settings), { mode: 0o600 });
    runs.push({ seed, out, expected, scores: await scoreHeldOut(out, dataset, index, options) });
  }

  const names = Object.keys(runs[0].scores);
  const scoresOf = (name: string) => runs.map(({ scores }) => scores[name] ?? 0);
  const kept = runs.toSorted((a, b) => a.scores[names[0]] - b.scores[names[0]])[(runs.length - 1) >> 1];
  const result: TrainedEncoder = {
    task,
    base: shortName(base),
    answers: encoding.answers?.(labels),
    training: { notes: trainSet.length, ...size, epochs },
    heldOut: { notes: testSet.notes.length, description: testSet.description },
    scores: names.map((name) => {
      const bySeed = scoresOf(name);
      return { name, median: median(bySeed), deviation: deviation(bySeed), bySeed };
    }),
    seeds,
    keptSeed: kept.seed,
    agreement: await checkExport(kept.out, task, checks, kept.expected),
    teacher,
  };
  return { folder: kept.out, result, title: `An encoder for ${task}`, base, summary: formatEncoder(result) };
}

export interface FinetuneOptions extends EncoderTrainingOptions {
  /** `relations`, a built-in task's name or a YAML file. */
  task: string;
  /** Other gold to score on. All of the input is then learnt from. */
  test?: string;
  /** Learns from this many cases, and scores on as many. */
  limit?: number;
}

/** `name` is `relations`, a built-in task or a YAML file. */
export async function openTraining(name: string, index: Index, options: EncoderTrainingOptions) {
  const task = await findTask(name);
  if (!task.loadTraining) throw new RefusedError(`An encoder cannot learn the task "${name}".`);
  return { task: task.name, ...(await task.loadTraining(index, options)) };
}

/** Writes the encoder that learns what `prepare` gives. Faults in the labels show before Python is set up. */
export async function trainEncoder(options: EncoderTrainingOptions, prepare: (index: Index) => Promise<Dataset>) {
  checkLeast(options, { seeds: 1, seed: 0, epochs: 1, window: 96, batchTokens: 1, processes: 1 });
  return withChosenIndex([], { index: options.index }, async (index) => {
    const dataset = await prepare(index);
    return writeModelFolder("encoder", options, (trainer) => fitEncoder(dataset, index, trainer, options));
  });
}

/** Fine-tunes an encoder on two thirds of a gold set's patients, and scores it on the third that `evaluate` holds out. */
export function finetune(gold: readonly string[], options: FinetuneOptions): Promise<TrainedEncoder> {
  const { test, limit } = options;
  return trainEncoder(options, async (index) => {
    const { task, encoding, readExamples } = await openTraining(options.task, index, options);
    const { trainSet } = await readExamples(gold, { split: test ? "all" : "development", limit });
    const { testSet } = await readExamples(test ? [test] : gold, { split: test ? "all" : "held-out", limit });
    const unseen = new Set(testSet.notes.map(({ text }) => text));
    const others = trainSet.filter(({ tagged }) => !unseen.has(tagged.note.text));
    if (others.length === 0) throw new RefusedError("Every note to learn from is also among those to score on.");
    return { task, encoding, trainSet: others, testSet };
  });
}
