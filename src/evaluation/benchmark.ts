import type { Row, Target, TaskSettings } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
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

export interface GoldContext extends TaskSettings {
  index: Index;
  split: Split;
  /** Where the notes are, for gold that holds only ids and offsets. */
  notes?: string;
}

/** How a task's gold is read and scored. */
export interface Benchmark<Case extends GoldCase = GoldCase> {
  /** Every case. The caller splits them by `note.patient`, and applies any limit. */
  read(path: string, context: GoldContext): Case[] | Promise<Case[]>;
  /** Finishes the cases once all paths are read, where one depends on the others. */
  settle?(all: Case[], context: GoldContext): Case[];
  /** The gold answer as the task's own rows, to train on. */
  rowsOf(gold: Case): Row[];
  /** What is counted and how, in a sentence. */
  description: string;
  /** A case's counts by group, which give precision, recall and F1, and which `compare` resamples. */
  tally(answered: Answered<Case>, index: Index): Tally;
  /** The task's own scores, by name. `all` is the gold before any split or limit. */
  scores?(answered: Answered<Case>[], context: { index: Index; all: Case[] }): Record<string, number>;
}
