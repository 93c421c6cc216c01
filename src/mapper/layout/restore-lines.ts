// Many exports turn each line break into a run of spaces. Runs also follow full stops and part a table's columns.

import { endsInConnective, listMarkerEnd } from "../../text/find-sentence-starts.js";
import { COLON, COMMA, PERIOD, PIPE, QUESTION_MARK } from "../../text/marks.js";
import {
  CAPITALISED,
  LINE_START,
  NUMBER,
  PARAGRAPH_START,
  SPACED,
  type Tokens,
  tokenize,
  UPPER_CASE,
  WIDE_GAP,
  WORD,
} from "../../text/tokenize.js";
import { type EndsLine, endsLine, findHeading } from "./find-heading.js";
import { readAnswer, readBox, readChoice } from "./read-answer.js";

/** A longer line has lost its breaks, or is a paragraph. */
const LONGEST_ROW = 160;
/** Two spaces may be a slip, or a typist's habit. */
const SURE_GAP = 3;
const EMPTY_LINE_GAP = 4;

const gapBefore = ({ starts, ends }: Tokens, at: number) => starts[at] - ends[at - 1];

const mayEndLine: EndsLine = (tokens, next) => endsLine(tokens, next) || (tokens.flags[next] & WIDE_GAP) !== 0;

/** Whether a bullet, number or box at a token opens an item. A question mark is what some exports make of a bullet. */
function opensItem(tokens: Tokens, at: number): boolean {
  const { hashes, flags } = tokens;
  if (readChoice(tokens, at)) return false;
  const box = readBox(tokens, at);
  if (box) return (flags[box.lastToken + 1] & (WORD | WIDE_GAP)) === WORD;
  if (hashes[at] === QUESTION_MARK) return (flags[at + 1] & (SPACED | WORD)) === (SPACED | WORD);
  const marker = listMarkerEnd(tokens, at);
  // "Gout  - no" is a field, and "Base excess  -2" a value.
  return marker >= 0 && !readAnswer(tokens, marker + 1) && (flags[marker + 1] & (NUMBER | SPACED)) !== NUMBER;
}

/** Whether the run of spaces before token `at` was a line break. The line so far starts at token `line`. */
function wasLineBreak(tokens: Tokens, line: number, at: number): boolean {
  const { hashes, flags } = tokens;
  const before = hashes[at - 1];
  const isSure = gapBefore(tokens, at) >= SURE_GAP;
  const isMarker =
    listMarkerEnd(tokens, line) === at - 1 || (readChoice(tokens, line) ?? readBox(tokens, line))?.lastToken === at - 1;
  if (isMarker || hashes[at] === COMMA) return false;
  if (opensItem(tokens, at)) return true;
  if (before === PIPE || hashes[at] === PIPE) return before === hashes[at];
  const heading = findHeading(tokens, line, true, mayEndLine);
  // The names of a table's columns make one line, however they are spaced.
  if (heading?.form === "columns" && heading.lastToken >= at) return false;
  const next =
    flags[at] & (CAPITALISED | NUMBER) || !(flags[at] & WORD) ? findHeading(tokens, at, true, mayEndLine) : undefined;
  const isTitle = next !== undefined && (next.form !== undefined || hashes[next.lastToken] !== PERIOD);
  if (isTitle && (next.section || next.form)) return isSure || !endsInConnective(tokens, line, at) || !!next.keyword;
  if (heading?.section && heading.lastToken === at - 1) return isSure || before !== COLON;
  // With a box at its start, each line of a form has its answer before its item.
  if (readChoice(tokens, at)) return readChoice(tokens, line) !== undefined;
  if (!(flags[at] & WORD) || readAnswer(tokens, at)) return false;
  if (before === COLON) return isSure && (isTitle || gapBefore(tokens, at) === SURE_GAP);
  if (isSure || isTitle) return true;
  if (before === PERIOD || before === COMMA || !(flags[at] & CAPITALISED)) return false;
  return !(flags[at] & flags[at - 1] & UPPER_CASE) && !endsInConnective(tokens, line, at);
}

/** Marks the lost line breaks between tokens `first` and `end`, which are one line of the text. */
function restoreLine(tokens: Tokens, first: number, end: number): void {
  const { text, flags, starts, ends } = tokens;
  let line = first;
  for (let at = first + 1; at < end; at++) {
    if (!(flags[at] & WIDE_GAP)) continue;
    // A tab or a tag parts cells.
    if (/[\t<\\]/.test(text.slice(ends[at - 1], starts[at])) || !wasLineBreak(tokens, line, at)) continue;
    const opensParagraph = gapBefore(tokens, at) >= EMPTY_LINE_GAP && flags[at] & CAPITALISED;
    flags[at] |= opensParagraph ? LINE_START | PARAGRAPH_START : LINE_START;
    line = at;
  }
}

/** A note's tokens, with `LINE_START` also where a run of spaces stands for a line break. */
export function tokenizeNote(text: string): Tokens {
  const tokens = tokenize(text);
  const { flags, starts, ends, count } = tokens;
  for (let first = 0, at = 1, gaps = 0; at <= count; at++) {
    if (at < count && !(flags[at] & LINE_START)) {
      gaps |= flags[at];
      continue;
    }
    const isFlat = at - first === count || ends[at - 1] - starts[first] > LONGEST_ROW;
    if (isFlat && gaps & WIDE_GAP) restoreLine(tokens, first, at);
    first = at;
    gaps = 0;
  }
  return tokens;
}
