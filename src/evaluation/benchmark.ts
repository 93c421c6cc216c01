import type { NoteInput, openNotes } from "../engine/open-notes.js";
import type { Encoding, Lesson, Row, Target, TaskSettings } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import type { NoteOptions } from "../input/note-options.js";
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

/** Notes that an encoder never saw, and how its answers to them are scored. */
export interface Exam {
  description: string;
  notes: readonly Note[];
  targets?: ReadonlyMap<string, readonly Target[]>;
  /** Takes rows by note. The first score ranks the seeds. */
  score(rows: ReadonlyMap<string, Row[]>): Record<string, number>;
}

export interface SubjectOptions extends TaskSettings, Pick<GoldContext, "notes"> {
  /** Mixes in the ADE corpus's sentences that hold no adverse effect. */
  negatives?: boolean;
}

/** A task, as training needs it. */
export interface Subject {
  task: string;
  encoding: Encoding;
  openInput(input: NoteInput, options: NoteOptions & TaskSettings): ReturnType<typeof openNotes>;
  /** A part of a gold set, both to learn from and to be scored on. */
  readGold(paths: readonly string[], split: Split, limit?: number): Promise<{ lessons: Lesson[]; exam: Exam }>;
}
