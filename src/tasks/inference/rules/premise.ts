import type { Note } from "../../../input/note.js";
import type { Mention, TaggedNote } from "../../../mapper/mention.js";
import type { Piece } from "./create-piece-reader.js";

export type IsEvent = (piece?: Piece) => boolean;

/** A premise, which is read only for a hypothesis that the rules understand. */
export interface Premise {
  note: Note;
  tagged(): TaggedNote;
  pieces(): Piece[];
  /** Whether a mention is the patient's, and of a concept with these codes or of a kind of it. */
  isKindOf(mention: Mention, codes: readonly string[]): boolean;
  /** Tells the pieces of the premise in which an event of the hypothesis happens. */
  isEvent(claimed: Piece): IsEvent;
}
