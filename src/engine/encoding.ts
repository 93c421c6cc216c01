import type { TaggedNote } from "../mapper/mention.js";
import type { Example } from "../models/encoder/example.js";
import type { Encoder } from "../models/encoder/open-encoder.js";
import type { Row, Target } from "./task.js";

/** A note with its right answers. */
export interface Lesson {
  tagged: TaggedNote;
  rows: readonly Row[];
  /** Answers that may be wrong. They are taught neither as right nor as wrong. */
  doubtful?: readonly Row[];
  targets?: readonly Target[];
}

/** How text becomes an encoder's input. */
export type InputShape = Pick<Encoder, "pieces" | "window">;

/** How a task's rows become training examples, and how an encoder's outputs become its rows. */
export interface Encoding {
  /** `labelOf` numbers the labels as they are met. */
  examples(lesson: Lesson, shape: InputShape, labelOf: (name: string) => number): Example[] | Promise<Example[]>;
  read(tagged: TaggedNote, encoder: Encoder, targets?: readonly Target[]): Promise<Row[]>;
  /** Equal for rows that give the same answer, whichever reader gave them. */
  keysOf(row: Row): string[];
  /** What a row says, for the cut statistic. Only rows of one `group` are compared. */
  claimOf(row: Row, text: string): { group: string; label: string | null };
  /** What an encoder with these labels can answer, where they tell. */
  answers?(labels: readonly string[]): string[];
  hasLinks?: boolean;
  /** Whether a span may stand in for another of its type, to vary the examples. */
  swapsMentions?: boolean;
}
