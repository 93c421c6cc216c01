import type { Lab } from "../../ontology/labs.js";
import { HYPHEN } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { type FoundDate, findDates, type NoteAnchor } from "./find-dates.js";
import type { WrittenValue } from "./read-value.js";

/** A sentence, a table's row or a field that holds results. */
export interface ResultLine {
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
export interface ResultPlace extends ResultLine {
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

export const endOf = ({ sentence }: ResultLine): number => sentence.lastToken + 1;

/** Every place is made here, so that all share one shape in memory, and reading their fields stays fast. */
export function placeIn(
  { tokens, sentence, dates, columns, note, unit, reference }: ResultLine,
  limit: number,
  lab: Lab,
  group?: readonly Lab[],
  isAlone = false,
  isImplied = false,
): ResultPlace {
  return { tokens, sentence, dates, columns, note, unit, reference, limit, lab, group, isAlone, isImplied };
}

/** The next sentence, as a place for more of the same results. */
export function placeBelow({ tokens, note, lab, group, isAlone, isImplied }: ResultPlace): ResultPlace | undefined {
  const sentence = note?.sentences[note.index + 1];
  if (!note || !sentence) return undefined;
  const dates = findDates(tokens, sentence, note.anchor, true);
  const line = { tokens, sentence, dates, columns: [], note: { ...note, index: note.index + 1 } };
  return placeIn(line, endOf(line), lab, group, isAlone, isImplied);
}

/** In a table that has lost its line breaks, an empty cell looks like a bullet, and so cuts its row: "HGB  8.9  --  11.4". */
export function withRestOfRow(start: ResultPlace): ResultPlace {
  const { hashes, flags } = start.tokens;
  const isEmptyCell = (at: number) =>
    hashes[at] === HYPHEN && hashes[at + 1] === HYPHEN && flags[at] & WIDE_GAP && !(flags[at + 2] & WORD);
  let place = start;
  while (place.limit === endOf(place) && isEmptyCell(place.limit)) {
    const below = placeBelow(place);
    if (!below) break;
    const sentence = { ...start.sentence, lastToken: below.sentence.lastToken };
    place = { ...start, sentence, limit: below.limit, note: below.note };
  }
  return place;
}
