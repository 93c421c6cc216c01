import type { Index } from "../indexing/open-index.js";
import type { LeftOut } from "../input/left-out.js";
import type { Note, Patient } from "../input/note.js";
import type { NoteOptions } from "../input/note-options.js";
import type { TaggedNote } from "../mapper/mention.js";
import type { Dropped } from "../models/asking/dropped.js";
import type { ChatModel } from "../models/chat-model.js";
import type { Example } from "../models/encoder/encoder-file.js";
import type { Encoder } from "../models/encoder/open-encoder.js";
import type { Group } from "../ontology/concept.js";
import type { Span } from "../text/span.js";
import type { Asker } from "./create-asker.js";
import type { OpenFiles, Written } from "./folder/result-folder.js";
import type { ScaleOptions } from "./map-work.js";
import type { Reader, Run, RunOptions } from "./run.js";

/** What every task takes. */
export interface TaskOptions extends RunOptions, NoteOptions, ScaleOptions {
  /** The index's folder. */
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
  /** Keeps all note text out of report.html. */
  reportWithoutText?: boolean;
}

export type Item = Note | Patient;

/** What a prompt was made with, for the report and the manifest. */
export interface PromptRecord {
  knowledge: string;
}

/** How a language model reads one item. */
export interface ModelReader<Input, Result> {
  prompt: PromptRecord;
  read(item: Input, context: { model: ChatModel; signal?: AbortSignal }): Promise<Result>;
  close?(): void;
}

/** A task, opened on an index with its options and input: how each reader reads an item, and what is written. */
export interface Job<Input extends Item = Item, Result = unknown, Summary = unknown, Extra = object> {
  /** Its name in the manifest. A folder holds the results of one job. */
  name: string;
  /** The options with which a thread or a queue's worker opens the same job, as plain data. */
  shared: object;
  /** A file of the user's, which every worker must find the same. */
  source?: { kind: string; name: string; hash: string };
  /** Files that are written last, beside the report and the manifest. They are checked before the work begins. */
  writtenLast?: readonly string[];
  /** Refuses options that do not suit the reader. It may name another reader. */
  checkReader?(reader: Reader): Reader | undefined;
  byRules(today: string): { read(item: Input): Result | Promise<Result> };
  byModel(run: Run): Promise<ModelReader<Input, Result>>;
  /** `task` is what the encoder must have been trained for. */
  byEncoder?(): Promise<{ task: string; encoding: Encoding; read(item: Input, encoder: Encoder): Promise<Result> }>;
  /** `prompt` is absent unless a language model reads. `leftOut` are those who were purged or have opted out. */
  begin(context: { run: Run<Reader>; prompt?: PromptRecord; leftOut: LeftOut }): {
    items: AsyncIterable<Input>;
    /** Returned beside the summary, by a dry run too. */
    extra: Extra;
    /** Writes the task's own files and its report, as the results come. */
    write(results: AsyncIterable<Result>, files: OpenFiles): Promise<Written<Summary>>;
  };
}

/** What a question is about, such as a short form or a pronoun. */
export interface Target extends Span {
  /** The possible answers, where a gold set fixes them. */
  choices?: readonly string[];
}

/** One finding in a note. */
export interface Finding {
  /** What was found: a drug, a sense, an arm. Null where the answer is unknown. */
  value: string | null;
  /** The words that it rests on. */
  spans: Span[];
  /** What it answers, in a task that has targets. */
  target?: Span;
  /** Whatever else the task tells, such as a status. */
  fields?: Record<string, string | null>;
  source: "rules" | "model" | "encoder";
}

interface RowContext {
  /** Absent for the rules reader. */
  ask?: Asker;
  /** Whether the rules go first, and leave the model only what they cannot settle. */
  isCascade: boolean;
  /** Given by a gold set. Without them, a task finds its own. */
  targets?: readonly Target[];
}

/** The reading of a task whose results are rows of a note. */
export interface RowReader {
  /** Whether it can read without a model. */
  hasRules: boolean;
  /** False if no language model can read it. */
  hasPrompt?: boolean;
  /** The concepts that its prompts are told of. With none, knowledge does not apply. */
  groups?: readonly Group[];
  encoding: Encoding;
  read(tagged: TaggedNote, context: RowContext): Finding[] | Promise<Finding[]>;
}

export interface TaskSettings {
  /** For abbreviations: a table of short forms and their senses. */
  inventory?: string;
  /** For coreference: false asks no second question. */
  fallback?: boolean;
  /** For inference: what is asked of every note. */
  hypothesis?: string;
  /** For scoring codes: how many of the most frequent count. */
  top?: number;
}

/** Called once for a job. */
export type OpenTask = (index: Index, settings: TaskSettings) => RowReader | Promise<RowReader>;

export interface ReadNote {
  note: Note;
  rows: Finding[];
  dropped?: Dropped;
  /** Why the rows may be incomplete. */
  failure?: string;
}

/** A note with its right answers, to train on. */
export interface TrainingNote {
  tagged: TaggedNote;
  rows: readonly Finding[];
  /** Answers that may be wrong. They are taught neither as right nor as wrong. */
  doubtful?: readonly Finding[];
  targets?: readonly Target[];
}

/** How text becomes an encoder's input. */
export type InputShape = Pick<Encoder, "pieces" | "window">;

/** How a task's rows become training examples, and how an encoder's outputs become its rows. */
export interface Encoding {
  /** `labelOf` numbers the labels as they are met. */
  examples(sample: TrainingNote, shape: InputShape, labelOf: (name: string) => number): Example[] | Promise<Example[]>;
  read(tagged: TaggedNote, encoder: Encoder, targets?: readonly Target[]): Promise<Finding[]>;
  /** Equal for rows that give the same answer, whichever reader gave them. */
  keysOf(row: Finding): string[];
  /** What a row says, for the cut statistic. Only rows of one `group` are compared. */
  claimOf(row: Finding, text: string): { group: string; label: string | null };
  /** What an encoder with these labels can answer, where they tell. */
  answers?(labels: readonly string[]): string[];
  hasLinks?: boolean;
  /** Whether a span may stand in for another of its type, to vary the examples. */
  swapsMentions?: boolean;
}
