import type { Lab } from "../../ontology/labs.js";
import type { Sentence } from "../../text/sentence.js";
import type { Tokens } from "../../text/tokenize.js";
import { type FoundDate, findDates, type NoteAnchor } from "./find-dates.js";
import type { WrittenValue } from "./read-value.js";

/** A sentence, a table's row or a field that holds results. */
export interface Row {
  tokens: Tokens;
  sentence: Sentence;
  dates: readonly FoundDate[];
  /** The dates that head the columns, where the sentence is a row of a table. */
  columns: readonly FoundDate[];
  /** Where the sentence is in its note. */
  note?: { sentences: readonly Sentence[]; index: number; anchor: NoteAnchor };
  /** What a row's own fields give for a value that is written without them. */
  unit?: string;
  reference?: WrittenValue;
}

/** Where a test's results may stand. */
export interface ResultPlace extends Row {
  /** The token at which the next test's name begins, or the sentence has ended. */
  limit: number;
  lab: Lab;
  /** The tests whose values are written together, this one among them: "BP 132/74", "BUN/Cr 32/1.9". */
  group?: readonly Lab[];
  /** The sentence names no other test, so the next may speak of this one as "it". */
  isAlone?: boolean;
  /** A finding stands for the test, as in "febrile to 39". Only a plain number counts. */
  isImplied?: boolean;
}

export const endOf = ({ sentence }: Row): number => sentence.lastToken + 1;

/** The next sentence, as a place for more of the same results. */
export function placeBelow<Place extends Row>(place: Place): (Place & { limit: number }) | undefined {
  const { tokens, note } = place;
  const sentence = note?.sentences[note.index + 1];
  if (!note || !sentence) return undefined;
  const dates = findDates(tokens, sentence, note.anchor, true);
  return {
    ...place,
    sentence,
    dates,
    columns: [],
    limit: sentence.lastToken + 1,
    note: { ...note, index: note.index + 1 },
  };
}
