import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import type { TaggedNote } from "../mapper/mention.js";
import type { Dropped } from "../models/asking/dropped.js";
import type { Group } from "../ontology/concept.js";
import type { Span } from "../text/span.js";
import type { Asker } from "./create-asker.js";
import type { Encoding } from "./encoding.js";

/** What a question is about, such as a short form or a pronoun. */
export interface Target extends Span {
  /** The possible answers, where a gold set fixes them. */
  choices?: readonly string[];
}

/** One finding in a note. */
export interface Row {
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

interface TaskContext {
  /** Absent for the rules reader. */
  ask?: Asker;
  /** Whether the rules go first, and leave the model only what they cannot settle. */
  isCascade: boolean;
  /** Given by a gold set. Without them, a task finds its own. */
  targets?: readonly Target[];
}

export interface Task {
  /** Whether it can read without a model. */
  hasRules: boolean;
  /** False if no language model can read it. */
  hasPrompt?: boolean;
  /** The concepts that its prompts are told of. With none, knowledge does not apply. */
  groups?: readonly Group[];
  encoding: Encoding;
  read(tagged: TaggedNote, context: TaskContext): Row[] | Promise<Row[]>;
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
export type OpenTask = (index: Index, settings: TaskSettings) => Task | Promise<Task>;

export interface ReadNote {
  note: Note;
  rows: Row[];
  dropped?: Dropped;
  /** Why the rows may be incomplete. */
  failure?: string;
}
