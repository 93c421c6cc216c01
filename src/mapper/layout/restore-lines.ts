// Many exports turn each line break into a run of spaces. Runs also follow full stops and part a table's columns.

import { endsInConnective, listMarkerEnd } from "../../text/find-sentence-starts.js";
import { COLON, COMMA, PERIOD, PIPE, QUESTION_MARK, SLASH } from "../../text/marks.js";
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
import { type EndsLine, endsLine, findHeading, type Heading } from "./find-heading.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { readAnswer, readBox, readChoice, YES_OR_NO } from "./read-answer.js";

/** A longer line has lost its breaks, or is a paragraph. */
const LONGEST_ROW = 160;
/** Two spaces may be a slip, or a typist's habit. */
const SURE_GAP = 3;
const EMPTY_LINE_GAP = 4;
/** A tab, or markup for one. */
const PARTS_CELLS = /[\t<\\]/;

const LONGEST_CELL = 12;
const MOST_ROWS = 60;
const SIGN_COLUMNS = LAYOUT_WORDS.table("sign column");
const AWAITS_ROWS = LAYOUT_WORDS.set("awaits rows");
const SIGNS = LAYOUT_WORDS.set("sign");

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

/** Whether a date labels an entry: "2015: Stroke", "03/2015: Stroke". */
function opensDatedEntry({ hashes, flags, starts, ends }: Tokens, first: number): boolean {
  let year = first;
  while (year < first + 4 && flags[year] & NUMBER && hashes[year + 1] === SLASH) year += 2;
  const isYear = flags[year] & NUMBER && ends[year] - starts[year] === 4;
  return !!isYear && hashes[year + 1] === COLON && (flags[year + 2] & CAPITALISED) !== 0;
}

/** The heading or label that would start at a token, if a line did. "Plan." may be a sentence. */
function headingAt(tokens: Tokens, at: number): Heading | undefined {
  if ((tokens.flags[at] & (WORD | CAPITALISED)) === WORD) return undefined;
  const heading = findHeading(tokens, at, true, mayEndLine);
  return heading && (heading.form || tokens.hashes[heading.lastToken] !== PERIOD) ? heading : undefined;
}

/** Whether a word is a cell of the row before it: an answer, a flag such as "H", or a unit. */
function continuesRow(tokens: Tokens, at: number): boolean {
  const { hashes, flags, starts, ends } = tokens;
  if (readAnswer(tokens, at) || (ends[at] - starts[at] === 1 && mayEndLine(tokens, at + 1))) return true;
  const isBeforeNumber =
    (flags[at + 1] & (NUMBER | WIDE_GAP)) === (NUMBER | WIDE_GAP) && listMarkerEnd(tokens, at + 1) < 0;
  const isUnit = !(flags[at] & CAPITALISED) || (hashes[at + 1] === SLASH && ends[at] - starts[at] <= 2);
  return (flags[at - 1] & NUMBER) !== 0 && (isUnit || isBeforeNumber);
}

/** Whether a cell is a "Yes" or "No" alone. */
const isAnswerCell = (tokens: Tokens, at: number): boolean =>
  YES_OR_NO.has(tokens.hashes[at]) && (tokens.flags[at] & CAPITALISED) !== 0 && mayEndLine(tokens, at + 1);

/** The token after the cell that starts at `first`, or -1 if that is long, an answer, a label or a question. */
function skipItem(tokens: Tokens, first: number): number {
  const { hashes, flags } = tokens;
  if (!(flags[first] & WORD) || endsLine(tokens, first) || isAnswerCell(tokens, first)) return -1;
  for (let at = first + 1; at < first + LONGEST_CELL && hashes[at] !== COLON && hashes[at] !== QUESTION_MARK; at++)
    if (mayEndLine(tokens, at)) return at;
  return -1;
}

/** Whether rows that open with their answers start at a token, under the title that is the line so far: "History:  N  Gout  Y  Asthma". */
function startsAnswerRows(tokens: Tokens, line: number, at: number): boolean {
  if (!isAnswerCell(tokens, at)) return false;
  const heading = findHeading(tokens, line, true, mayEndLine);
  const last = tokens.hashes[at - 1] === QUESTION_MARK ? at - 2 : at - 1;
  if (at > line && heading?.lastToken !== at - 1 && !AWAITS_ROWS.has(tokens.hashes[last])) return false;
  let rows = 0;
  // Rows that end in an answer, as "Smoker:  No  Gout  Yes" does, have their answers last.
  for (let row = at; isAnswerCell(tokens, row) && rows < MOST_ROWS; rows++) {
    const next = skipItem(tokens, row + 1);
    const title = headingAt(tokens, row + 1);
    if (next < 0 || (title?.section && title.lastToken < next)) return false;
    row = next;
  }
  return rows > 1;
}

/** Whether a token starts the details of a row such as "GI   Negative   Dysphagia", and not the next row. */
function startsDetails(tokens: Tokens, at: number): boolean {
  const isSign = (cell: number) =>
    SIGNS.has(tokens.hashes[cell]) && mayEndLine(tokens, cell) && mayEndLine(tokens, cell + 1);
  return isSign(at - 1) && !isSign(skipItem(tokens, at)) && !headingAt(tokens, at)?.section;
}

/** Whether wrapped prose goes on over a run of spaces to its full stop, which a list's items lack: "No anterior   cervical nodes." */
function runsOnToFullStop({ hashes, flags, count }: Tokens, line: number, at: number): boolean {
  if (!(flags[at - 1] & WORD) || flags[at] & CAPITALISED || at - line < 2) return false;
  for (let next = at + 1; next < count && !(flags[next] & (WIDE_GAP | LINE_START)); next++) {
    if (hashes[next] === COLON) return false;
    if (hashes[next] === PERIOD) return true;
  }
  return false;
}

/** Whether the run of spaces before token `at` was a line break. The line so far starts at token `line`. */
function wasLineBreak(tokens: Tokens, line: number, at: number): boolean {
  const { hashes, flags } = tokens;
  const before = hashes[at - 1];
  const isSure = gapBefore(tokens, at) >= SURE_GAP;
  if (hashes[at] === COMMA || listMarkerEnd(tokens, line) === at - 1) return false;
  if (!isSure && flags[at] & WORD && (before === PERIOD || before === COMMA))
    return headingAt(tokens, at) !== undefined;
  const choice = readChoice(tokens, line);
  if ((choice ?? readBox(tokens, line))?.lastToken === at - 1) return false;
  if (opensItem(tokens, at) || (opensDatedEntry(tokens, at) && !endsInConnective(tokens, line, at))) return true;
  if (before === PIPE || hashes[at] === PIPE) return before === hashes[at];
  const heading = findHeading(tokens, line, true, mayEndLine);
  // The names of a table's columns make one line, however they are spaced.
  if (heading?.form === "columns" && heading.lastToken >= at) return false;
  const next = headingAt(tokens, at);
  if (next?.section || next?.form) return isSure || !endsInConnective(tokens, line, at) || !!next.keyword;
  if (heading?.section && heading.lastToken === at - 1) return isSure || before !== COLON;
  // Where a line opens with its boxes, so does the next.
  if (readChoice(tokens, at)) return choice !== undefined;
  if (!(flags[at] & WORD) || continuesRow(tokens, at)) return false;
  if (before === COLON) return isSure && (next !== undefined || gapBefore(tokens, at) === SURE_GAP);
  if (!next && runsOnToFullStop(tokens, line, at)) return false;
  if (isSure || next) return true;
  return (
    (flags[at] & CAPITALISED) !== 0 && !(flags[at] & flags[at - 1] & UPPER_CASE) && !endsInConnective(tokens, line, at)
  );
}

/** Marks the lost line breaks between tokens `first` and `end`, which are one line of the text with so many `gaps`. */
function restoreLine(tokens: Tokens, first: number, end: number, gaps: number): void {
  const { text, flags, starts, ends } = tokens;
  let line = first;
  let answersFirst = startsAnswerRows(tokens, first, first);
  let hasSignColumn = false;
  for (let at = first + 1; at < end; at++) {
    // One run alone, before a lower-case word, is a slip.
    if (!(flags[at] & WIDE_GAP) || (gaps === 1 && (flags[at] & (WORD | CAPITALISED)) === WORD)) continue;
    hasSignColumn ||= SIGN_COLUMNS.longestAt(tokens, at) !== undefined;
    if ((answersFirst && at === line + 1) || (hasSignColumn && startsDetails(tokens, at))) continue;
    const opensRow: boolean = answersFirst
      ? isAnswerCell(tokens, at) && skipItem(tokens, at + 1) >= 0
      : startsAnswerRows(tokens, line, at);
    if (!opensRow && !wasLineBreak(tokens, line, at)) continue;
    if (PARTS_CELLS.test(text.slice(ends[at - 1], starts[at]))) continue;
    answersFirst = opensRow;
    if (hasSignColumn && headingAt(tokens, at)?.section) hasSignColumn = false;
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
      if (flags[at] & WIDE_GAP) gaps++;
      continue;
    }
    const isFlat = at - first === count || ends[at - 1] - starts[first] > LONGEST_ROW;
    if (isFlat && gaps > 0) restoreLine(tokens, first, at, gaps);
    first = at;
    gaps = 0;
  }
  return tokens;
}
