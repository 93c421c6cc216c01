import { hashFile } from "../engine/describe-run.js";
import type { Lesson } from "../engine/encoding.js";
import type { NoteInput } from "../engine/open-notes.js";
import { seededOrder } from "../evaluation/split.js";
import type { Index } from "../indexing/open-index.js";
import type { NoteOptions } from "../input/note-options.js";
import { chooseEmbeddingModel } from "../models/embedding/choose-embedding-model.js";
import type { EmbeddingOptions } from "../models/embedding/embedding-options.js";
import { RefusedError } from "../platform/refused-error.js";
import { agreementExam } from "./exam.js";
import { type EncoderTrainingOptions, trainEncoder } from "./finetune.js";
import type { TrainedEncoder } from "./format-results.js";
import { openSubject, type Subject } from "./open-subject.js";
import { DEFAULTS } from "./presets.js";
import { type FinishedRun, readLabels, readRun } from "./read-run.js";
import { selectLabels } from "./select-labels.js";

export interface DistillOptions extends EncoderTrainingOptions, NoteOptions, EmbeddingOptions {
  /** The run's notes, where they are no longer as its manifest has them. */
  input?: NoteInput;
  /** The run's YAML file, where its task is the user's own. */
  task?: string;
  /** Scores on this gold's held-out third. It also gives the notes of a run that `evaluate` made. */
  gold?: string;
  /** The share of labels to keep. 1 turns the cut statistic off. */
  keep?: number;
}

const SHARE_HELD_OUT = 0.1;

/** The run's notes, each with the teacher's rows. */
async function readLessons(run: FinishedRun, subject: Subject, { mapper }: Index, options: DistillOptions) {
  const { paths, ...asRead } = run.input ?? {};
  const input = options.input?.length ? options.input : paths;
  const known: Omit<Lesson, "rows">[] = [];
  if (input) {
    const chosen = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    const { notes } = subject.openInput(input, { ...asRead, hypothesis: run.hypothesis, ...chosen });
    for await (const note of notes) known.push({ tagged: mapper.tag(note) });
  } else if (!options.gold) {
    throw new RefusedError(`${run.folder} does not say where its notes are. Name them after it, or give its --gold.`);
  }
  const given = input || !options.gold ? known : (await subject.readGold([options.gold], "all")).lessons;
  const notes = given.map(({ tagged }) => tagged.note);
  const labels = await readLabels(run, notes);
  return given.flatMap(({ tagged, targets }): Lesson | [] => {
    const rows = labels.get(tagged.note.id);
    return rows ? { tagged, targets, rows } : [];
  });
}

/** Gold where there is some, and otherwise the teacher's own answers for a tenth of the patients. */
async function chooseExam(lessons: readonly Lesson[], { readGold, encoding }: Subject, gold?: string) {
  if (gold) return (await readGold([gold], "held-out")).exam;
  const patients = seededOrder(
    lessons.map(({ tagged }) => tagged.note.patient),
    "distill",
  );
  const aside = new Set(patients.slice(0, Math.ceil(patients.length * SHARE_HELD_OUT)));
  const unseen = lessons.filter(({ tagged }) => aside.has(tagged.note.patient));
  return agreementExam(unseen, encoding);
}

/** Trains an encoder on the cleanest of a finished run's labels. */
export async function distill(folder: string, options: DistillOptions): Promise<TrainedEncoder> {
  const { keep = DEFAULTS.keep, inventory } = options;
  if (!(keep > 0 && keep <= 1)) throw new RefusedError("--keep is a share above 0 and at most 1, such as 0.75.");
  const run = readRun(folder);
  if (run.inventory !== (inventory && hashFile(inventory))) {
    throw new RefusedError(`Give the same --inventory as ${folder} was run with.`);
  }
  return trainEncoder(options, async (index) => {
    const subject = await openSubject(options.task ?? run.task, index, options);
    const { task, encoding } = subject;
    if (task !== run.task) throw new RefusedError(`${folder} is a run of "${run.task}", not of "${task}".`);
    const all = await readLessons(run, subject, index, options);
    const exam = await chooseExam(all, subject, options.gold);
    const [patients, texts] = (["patient", "text"] as const).map((key) => new Set(exam.notes.map((note) => note[key])));
    const taught = all.filter(({ tagged: { note } }) => !patients.has(note.patient) && !texts.has(note.text));
    const embedder = await chooseEmbeddingModel(options);
    const { lessons, selection } = await selectLabels(taught, encoding, { ...options, keep, embedder });
    // What the resolver could not find in the note never became a row.
    const unwritten = (run.dropped?.absent ?? 0) + (run.dropped?.fromExample ?? 0);
    const teacher = {
      name: run.model?.name ?? run.encoder?.name ?? "The rules",
      labels: selection.labels + unwritten,
      ungrounded: selection.ungrounded + unwritten,
      cut: selection.cut,
    };
    return { task, encoding, lessons, exam, teacher };
  });
}
