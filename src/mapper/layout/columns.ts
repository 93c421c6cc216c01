// A table with a column for "Yes" and one for "No", and a mark in one of them.

import { PIPE, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import { CAPITALISED, LINE_START, SPACED, type Tokens, WIDE_GAP } from "../../text/tokenize.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { type Answer, readBox, YES_OR_NO } from "./read-answer.js";

export interface Columns {
  header: Sentence;
  /** The token that names each column. */
  names: number[];
}

const LAST_COLUMNS = LAYOUT_WORDS.set("last column");
const LONGEST_INDENT = 120;
const CROSSES = wordSet("x ✗ ✘ *");

/** The columns that a line names at its end, or before a column of remarks. */
export function readYesNoColumns(tokens: Tokens, header: Sentence): Columns | undefined {
  const { hashes, flags } = tokens;
  let second = header.lastToken;
  while (second > header.firstToken && (hashes[second] === PIPE || LAST_COLUMNS.has(hashes[second]))) second--;
  if (!YES_OR_NO.has(hashes[second]) || !(flags[second] & CAPITALISED)) return undefined;
  const first = hashes[second - 1] === PIPE ? second - 2 : second - 1;
  if (first < header.firstToken || !YES_OR_NO.has(hashes[first]) || hashes[first] === hashes[second]) return undefined;
  const isChoice = hashes[first - 1] === SLASH || (first > header.firstToken && readBox(tokens, first - 1));
  return isChoice ? undefined : { header, names: [first, second] };
}

/** Where a token stands in its line: in which cell if pipes or tabs part them, and else at which character. */
function positionOf({ text, starts, flags }: Tokens, row: Sentence, token: number) {
  const start = starts[row.firstToken];
  const earlier = text.slice(Math.max(0, start - LONGEST_INDENT), start);
  const indent = earlier.slice(Math.max(earlier.lastIndexOf("\n"), earlier.lastIndexOf("\r")) + 1);
  const before = indent + text.slice(start, starts[token]);
  const cell = before.match(/[|\t]|<t[dh]/g)?.length ?? 0;
  // Where a line's break was lost, so was its indent.
  const isAligned = (flags[row.firstToken] & (LINE_START | WIDE_GAP)) === LINE_START;
  return { cell, character: isAligned ? before.length : Number.NaN };
}

/** What a row's mark says. A row with none, or with one that is under neither name, is unanswered. */
export function readRow(tokens: Tokens, row: Sentence, { header, names }: Columns): Answer {
  const { hashes, flags } = tokens;
  const boxes: Answer[] = [];
  for (let at = row.firstToken; at <= row.lastToken; at++) {
    const isCross =
      CROSSES.has(hashes[at]) && (at === row.lastToken || flags[at + 1] & SPACED || hashes[at + 1] === PIPE);
    const box = isCross ? ({ value: "yes", firstToken: at, lastToken: at } as const) : readBox(tokens, at);
    if (box) boxes.push(box);
    at = box?.lastToken ?? at;
  }
  const ticked = boxes.filter(({ value }) => value === "yes");
  if (ticked.length !== 1) return { value: "open", firstToken: names[0], lastToken: names[1] };
  const tick = positionOf(tokens, row, ticked[0].firstToken);
  const distances = names.map((name) => {
    const { cell, character } = positionOf(tokens, header, name);
    return tick.cell > 0 ? Math.abs(cell - tick.cell) * 100 : Math.abs(character + 1 - tick.character);
  });
  const nearest = distances[0] < distances[1] ? 0 : 1;
  const isUnder = distances[nearest] <= 2 && distances[0] !== distances[1];
  const column = boxes.length >= names.length ? boxes.indexOf(ticked[0]) : isUnder ? nearest : -1;
  return { ...ticked[0], value: YES_OR_NO.get(hashes[names[column]]) ?? "open" };
}
