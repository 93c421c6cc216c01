// The parts of a note that were written earlier: pasted, carried over or quoted, or listed under an old date.

import { cached } from "../../platform/collections.js";
import type { DayRange } from "../../text/day.js";
import { COLON } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { LINE_START, PARAGRAPH_START } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { hasRole } from "../qualifiers.js";
import { anchorOf, findDates, type NoteAnchor } from "../values/find-dates.js";

export interface OldText {
  /** The note says that the words are not its own. Otherwise a date only heads them, as in "2017 admission:". */
  isMarked: boolean;
  date?: DayRange;
  /** The token after its label. */
  from: number;
}

const LONGEST_LABEL = 16;
const LONGEST_DATE_LINE = 7;
const LONGEST_PASSAGE = 40;
/** A label's date that is nearer than this is the note's own, or that of the same stay. */
const OWN_DAYS = 14;
const QUOTE = 34;

interface Label extends OldText {
  /** How much it heads. */
  extent: "sentence" | "line" | "paragraph";
}

/** A label ends at a colon or a quotation mark, or else is all of a short sentence. */
function readLabel({ tokens }: TaggedNote, sentence: Sentence, anchor: NoteAnchor): Label | undefined {
  const { firstToken, lastToken } = sentence;
  const { hashes, flags } = tokens;
  const limit = Math.min(lastToken, firstToken + LONGEST_LABEL);
  let end = firstToken + 1;
  while (end <= limit && hashes[end] !== COLON && hashes[end] !== QUOTE) end++;
  const isClosed = end <= limit;
  if (!isClosed && limit < lastToken) return undefined;
  const says = (role: string) => hasRole(tokens, role, firstToken, end - 1);
  const isCopy = says("old text");
  const isLabel = isClosed || ((flags[firstToken] & flags[lastToken + 1] & LINE_START) !== 0 && says("quoted"));
  if (!isLabel && !isCopy && lastToken - firstToken > LONGEST_DATE_LINE) return undefined;
  const date = findDates(tokens, { ...sentence, lastToken: end - 1 }, anchor).at(-1);
  const isOfNote = isLabel && (date ? says("old note") : says("earlier note"));
  const isDateLine = date && date.firstToken <= firstToken + 1 && date.lastToken >= lastToken - 1;
  if (!isCopy && !isOfNote && !(date && (hashes[end] === COLON || isDateLine))) return undefined;
  if (says("vouched") || (says("own text") && !isCopy)) return undefined;
  if (date && (date.latest >= anchor.today - OWN_DAYS || hasRole(tokens, "since", date.firstToken - 1)))
    return undefined;
  const standsAlone = end >= lastToken || (flags[end + 1] & LINE_START) !== 0;
  const extent = standsAlone ? "paragraph" : isCopy || (isOfNote && date) ? "line" : "sentence";
  return { isMarked: isCopy || isOfNote, date, from: end, extent };
}

function findOldText(tagged: TaggedNote): Map<number, OldText> {
  const { tokens, sentences } = tagged;
  const anchor = anchorOf(tagged.note);
  const found = new Map<number, OldText>();
  let label: Label | undefined;
  let opener = 0;

  const hasColon = (...places: number[]) => places.some((at) => tokens.hashes[at] === COLON);

  function isPast({ extent }: Label, index: number): boolean {
    const { firstToken, headingSentence } = sentences[index];
    // A pasted note may open with its own "today", but a label that is left empty heads nothing.
    if (extent === "paragraph" && index === opener + 1)
      return hasRole(tokens, "own text", firstToken) && hasColon(firstToken + 1, firstToken + 2);
    if (extent === "sentence" || index > opener + LONGEST_PASSAGE || headingSentence === index) return true;
    const isBreak = (tokens.flags[firstToken] & (extent === "line" ? LINE_START : PARAGRAPH_START)) !== 0;
    return isBreak || hasRole(tokens, "own text", firstToken, firstToken + 2);
  }

  for (const [index, sentence] of sentences.entries()) {
    const next = readLabel(tagged, sentence, anchor);
    if (next) [label, opener] = [next, index];
    else if (label && isPast(label, index)) label = undefined;
    if (label) found.set(index, label);
  }
  return found;
}

const byNote = new WeakMap<TaggedNote, Map<number, OldText>>();

export function oldTextAt(mention: Mention, tagged: TaggedNote): OldText | undefined {
  const text = cached(byNote, tagged, () => findOldText(tagged)).get(mention.sentence);
  return text && mention.firstToken >= text.from ? text : undefined;
}

/** Two sentences with the same words have the same number, whatever their spacing and case. */
export function wordingOf({ tokens }: TaggedNote, { bodyToken, lastToken }: Sentence): number {
  let hash = 0;
  for (let at = bodyToken; at <= lastToken; at++) hash = (Math.imul(hash, 31) + tokens.hashes[at]) | 0;
  return hash;
}
