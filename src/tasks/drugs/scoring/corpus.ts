import type { Note } from "../../../input/note.js";
import type { Span } from "../../../text/span.js";

export interface Entity extends Span {
  type: string;
  /** Its brat attribute `Status`. */
  status?: string;
}

/** `type` is the attribute's: "Strength" for brat's `Strength-Drug`. */
export interface Link {
  type: string;
  value: Entity;
  drug: Entity;
}

/** The gold or a system's answer for one note, in file order. */
export interface Annotations {
  entities: Entity[];
  links: Link[];
}

export interface LabelledNote {
  note: Note;
  /** What a split keeps together: the note itself, or the paper that a sentence comes from. */
  document: string;
  gold: Annotations;
  /** The link types that were labelled in this note, where they are not all of the corpus's. */
  types?: readonly string[];
}

export interface Corpus {
  format: "n2c2" | "ADE corpus" | "PHEE" | "MACCROBAT";
  notes: LabelledNote[];
  /** Every document, scored or not, so that a split is the same in every setting. */
  documents: string[];
  /** The corpus's name for each relation type that it labels. Absent where all nine concepts are labelled as ours. */
  typeNames?: Readonly<Record<string, string>>;
  caveat?: string;
}

export function linkOf(type: string, value: Span, drug: Span): Link {
  return {
    type,
    value: { type, start: value.start, end: value.end },
    drug: { type: "Drug", start: drug.start, end: drug.end },
  };
}
