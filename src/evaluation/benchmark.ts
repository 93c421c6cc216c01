import type { Row, Target, TaskSettings } from "../engine/task.js";
import type { Note } from "../input/note.js";
import type { Tally } from "./compare/tally.js";
import type { Split } from "./split.js";

/** One thing to be answered. Cases that share a note share its id. */
export interface GoldCase {
  note: Note;
  target?: Target;
}

/** A case with the rows of its note, or those of its target if it has one. */
export interface Answered<Case> {
  gold: Case;
  rows: Row[];
}

export interface GoldOptions extends TaskSettings {
  split?: Split;
  /** Keeps this many cases, the same ones each time. */
  limit?: number;
  /** Where the notes are, for gold that holds only ids and offsets. */
  notes?: string;
  /** Mixes in the ADE corpus's sentences that hold no adverse effect. */
  negatives?: boolean;
}

/** How the gold of a task of rows is read and scored. */
export interface Benchmark<Case extends GoldCase = GoldCase> {
  /** Every case. The caller splits them by `note.patient`, and applies any limit. */
  read(path: string, context: GoldOptions): Case[] | Promise<Case[]>;
  /** Finishes the cases once all paths are read, where one depends on the others. */
  settle?(all: Case[], context: GoldOptions): Case[];
  /** The gold answer as the task's own rows, to train on. */
  rowsOf(gold: Case): Row[];
  /** What is counted and how, in a sentence. */
  description: string;
  /** A case's counts by group, which give precision, recall and F1, and which `compare` resamples. */
  tally(answered: Answered<Case>): Tally;
  /** The task's own scores, by name. `all` is the gold before any split or limit. */
  scores?(answered: Answered<Case>[], context: { all: Case[] }): Record<string, number>;
}

/** Notes that an encoder never saw, and how its answers to them are scored. */
export interface Exam {
  description: string;
  notes: readonly Note[];
  targets?: ReadonlyMap<string, readonly Target[]>;
  /** Takes rows by note. The first score ranks the seeds. */
  score(rows: ReadonlyMap<string, Row[]>): Record<string, number>;
}
