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
const LONGEST_PASSAGE = 40;
/** A label's date that is nearer than this is the note's own, or that of the same stay. */
const OWN_DAYS = 14;
const QUOTE = 34;

/** The old text that a sentence opens, by a label that ends in a colon or a quotation mark, or is all of the sentence. */
function readLabel({ tokens }: TaggedNote, sentence: Sentence, anchor: NoteAnchor): OldText | undefined {
  const { firstToken, lastToken } = sentence;
  const { hashes, flags } = tokens;
  const limit = Math.min(lastToken, firstToken + LONGEST_LABEL);
  let end = firstToken + 1;
  while (end <= limit && hashes[end] !== COLON && hashes[end] !== QUOTE) end++;
  const isClosed = end <= limit;
  const isLine = !isClosed && limit === lastToken && flags[firstToken] & flags[lastToken + 1] & LINE_START;
  if (!isClosed && !isLine) return undefined;
  const isCopy = hasRole(tokens, "old text", firstToken, end - 1);
  const isOfNote = isClosed && hasRole(tokens, "old note", firstToken, end - 1);
  if (!isCopy && hashes[end] !== COLON && !isOfNote) return undefined;
  if (hasRole(tokens, "own text", firstToken, end - 1) && !isCopy) return undefined;
  const date = findDates(tokens, { ...sentence, lastToken: end - 1 }, anchor).at(-1);
  if (date && (date.latest >= anchor.today - OWN_DAYS || hasRole(tokens, "since", date.firstToken - 1)))
    return undefined;
  const isMarked = isCopy || (isOfNote && (date !== undefined || hasRole(tokens, "earlier", firstToken, end - 1)));
  return isMarked || date ? { isMarked, date, from: end } : undefined;
}

function findOldText(tagged: TaggedNote): Map<number, OldText> {
  const { tokens, sentences } = tagged;
  const anchor = anchorOf(tagged.note);
  const found = new Map<number, OldText>();
  let open: { text: OldText; opener: number; isBlock: boolean } | undefined;
  for (const [index, sentence] of sentences.entries()) {
    const { firstToken, lastToken, headingSentence } = sentence;
    const text = readLabel(tagged, sentence, anchor);
    if (text) {
      // A label alone on its line heads a paragraph, and any other only its line.
      open = {
        text,
        opener: index,
        isBlock: text.from >= lastToken || (tokens.flags[text.from + 1] & LINE_START) !== 0,
      };
    } else if (open) {
      const isFirst = index === open.opener + 1 && open.isBlock;
      const breaks = open.isBlock ? PARAGRAPH_START : LINE_START;
      const isOver =
        index > open.opener + LONGEST_PASSAGE ||
        (!open.isBlock && !open.text.isMarked) ||
        (!isFirst && (tokens.flags[firstToken] & breaks || headingSentence === index)) ||
        (!isFirst && hasRole(tokens, "own text", firstToken, firstToken + 2));
      if (isOver) open = undefined;
    }
    if (open) found.set(index, open.text);
  }
  return found;
}

const byNote = new WeakMap<TaggedNote, Map<number, OldText>>();

export function oldTextAt(mention: Mention, tagged: TaggedNote): OldText | undefined {
  const text = cached(byNote, tagged, () => findOldText(tagged)).get(mention.sentence);
  return text && mention.firstToken >= text.from ? text : undefined;
}
