import type { GoldOptions } from "../evaluation/benchmark.js";
import { type Index, openIndex } from "../indexing/open-index.js";
import { RefusedError } from "../platform/errors.js";
import { findTask } from "../tasks/built-in-tasks.js";
import { type Course, checkFitOptions, type FitOptions, fitEncoder } from "./fit-encoder.js";
import { formatEncoder, type TrainedEncoder } from "./format-results.js";
import { writeModelFolder } from "./write-model-folder.js";

export interface EncoderTrainingOptions extends FitOptions, Omit<GoldOptions, "split" | "limit"> {
  /** The index's folder. */
  index?: string;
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

/** Writes the encoder that learns the course which `prepare` gives. Faults in the labels show before Python is set up. */
export async function trainEncoder(
  options: EncoderTrainingOptions,
  prepare: (index: Index) => Promise<Omit<Course, "mapper"> & Pick<TrainedEncoder, "teacher">>,
): Promise<TrainedEncoder> {
  checkFitOptions(options);
  const index = await openIndex(options.index);
  try {
    const { teacher, ...course } = await prepare(index);
    return await writeModelFolder("encoder", options, async (trainer) => {
      const { folder, base, ...fitted } = await fitEncoder({ ...course, mapper: index.mapper }, trainer, options);
      const result = { ...fitted.result, teacher };
      return { folder, result, card: { title: `An encoder for ${course.task}`, base, summary: formatEncoder(result) } };
    });
  } finally {
    index.close();
  }
}

/** Fine-tunes an encoder on two thirds of a gold set's patients, and scores it on the third that `evaluate` holds out. */
export function finetune(gold: readonly string[], options: FinetuneOptions): Promise<TrainedEncoder> {
  const { test, limit } = options;
  return trainEncoder(options, async (index) => {
    const { task, encoding, readExamples } = await openTraining(options.task, index, options);
    const { lessons } = await readExamples(gold, { split: test ? "all" : "development", limit });
    const { exam } = await readExamples(test ? [test] : gold, { split: test ? "all" : "held-out", limit });
    const unseen = new Set(exam.notes.map(({ text }) => text));
    const others = lessons.filter(({ tagged }) => !unseen.has(tagged.note.text));
    if (others.length === 0) throw new RefusedError("Every note to learn from is also among those to score on.");
    return { task, encoding, lessons: others, exam };
  });
}
