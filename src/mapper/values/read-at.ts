// What starts at one token among a test's results: a value, a date, a time of day, or the size of a change.

import { COLON, OPEN_BRACKET, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { readNumber } from "../../text/read-number.js";
import { hashOf, NUMBER, type Tokens, tokenEnding, tokenText } from "../../text/tokenize.js";
import type { FoundDate } from "./find-dates.js";
import { readGroup } from "./read-group.js";
import { inRowUnit } from "./read-remarks.js";
import type { Timing } from "./read-timing.js";
import { readOwnValue, readValue, type WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { COPULAS, valueWords } from "./value-words.js";

export const CHANGES_OR_GRADES = valueWords("change or grade");
export const CHANGE_NOUNS = valueWords("change noun");
export const HEDGES = valueWords("hedge");
export const MOVED = valueWords("moved");
export const RANGES = valueWords("ranges");
export const SIDES = valueWords("side");
/** What may part two cells. */
export const RULES = wordSet("| - : * ( ) !");
export const ARROWS = wordSet("- > → ⇒");
export const [BAR, BY, FROM, OF, TO] = ["|", "by", "from", "of", "to"].map(hashOf);
const SIGNS = wordSet("+ -");
const [SYSTOLIC, THIS] = ["systolic", "this"].map(hashOf);
const CHANGES = valueWords("change");
const COUNTED = valueWords("counted");

/** A value, with what the words on the way to it have said. */
export interface Lead {
  /** Where the value starts. */
  at: number;
  value: WrittenValue;
  goal?: boolean;
  timing?: Timing;
  date?: FoundDate;
  /** A range that is printed before the value. */
  reference?: WrittenValue;
  /** It is older than the value before it: "down from 8.1". */
  isEarlier?: boolean;
  /** It is neither older nor newer than that: the other eye's, or the next in a list. */
  isBeside?: boolean;
  /** Only space parts it from that, as in a table. */
  isCell?: boolean;
  /** Other words lie on the way, so it is less surely of this test. */
  isFar?: boolean;
}

/** "By 2 to 3 kg" is one change, since its ends are close. */
const isFarBelow = (tokens: Tokens, at: number, other: number) =>
  2 * (readNumber(tokens, at)?.value ?? 0) < (readNumber(tokens, other)?.value ?? 0);

export function valueAt(place: ResultPlace, at: number): WrittenValue | undefined {
  const { tokens, limit, lab, group } = place;
  const { hashes, flags } = tokens;
  if (group) {
    const values = readGroup(tokens, at, limit, group);
    // "BP 180 systolic".
    const lone = !values && lab === group[0] ? readValue(tokens, at, limit) : undefined;
    return lone && hashes[lone.lastToken + 1] === SYSTOLIC ? lone : values?.[group.indexOf(lab)];
  }
  // "From 1.2 to 1.8" is two results, not a range, and "by 0.6 to 2.1" a change and a result.
  const isStart =
    hashes[at - 1] === FROM ? !RANGES.has(hashes[at - 2]) : hashes[at - 1] === BY && isFarBelow(tokens, at, at + 2);
  const end = isStart && hashes[at + 1] === TO ? at + 1 : limit;
  const own = readOwnValue(tokens, at, end, lab);
  if (own || lab.scale) return own;
  // Only where a test can be negative is the hyphen of "T-score -2.5" a sign.
  const value = readValue(tokens, at, end, { isSigned: lab.plausible.low < 0 });
  const isRatio = value && hashes[value.lastToken + 1] === SLASH && flags[value.lastToken + 2] & NUMBER;
  return isRatio || !value ? undefined : inRowUnit(place, value);
}

export function dateAt(place: ResultPlace, at: number): FoundDate | undefined {
  const { tokens, limit, dates, lab, group } = place;
  const date = dates.find(({ firstToken }) => firstToken === at);
  return date && !(group ? valueAt(place, at) : readOwnValue(tokens, at, limit, lab)) ? date : undefined;
}

const CLOCK = /(?:(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d)?(?: ?[ap]\.?m\b)?|0\d[0-5]\d|\d\d? ?[ap]\.?m\b)(?![\d%]|\.\d)/iy;
const FOUR_DIGIT_CLOCK = /[12]\d[0-5]\d(?![\d%]|[.,]\d)/y;
const BEFORE_CLOCK = wordSet("at @");

/** The last token of a time of day that starts at token `at`. "1400" is one only where `isDue`. */
export function clockEnd(tokens: Tokens, at: number, isDue = false): number | undefined {
  if (!(tokens.flags[at] & NUMBER)) return undefined;
  for (const pattern of isDue ? [CLOCK, FOUR_DIGIT_CLOCK] : [CLOCK]) {
    pattern.lastIndex = tokens.starts[at];
    const match = pattern.exec(tokens.text);
    if (match) return tokenEnding(tokens, at, match[0].length);
  }
  return undefined;
}

/** The last token of a number that says when: "at 14:30", "on day 3". */
export function momentEnd(
  { tokens, dates, limit }: ResultPlace,
  at: number,
  isAfterValue: boolean,
): number | undefined {
  const { hashes, flags } = tokens;
  if (!(flags[at] & NUMBER)) return undefined;
  // "At this visit 29" numbers no visit.
  if (COUNTED.has(hashes[at - 1]) && hashes[at - 2] !== THIS && /^\d\d?$/.test(tokenText(tokens, at))) return at;
  const next = hashes[at + 1];
  const leadsOn = at + 1 < limit && (flags[at + 1] & NUMBER || COPULAS.has(next) || next === COLON);
  const isDue = BEFORE_CLOCK.has(hashes[at - 1]) || dates.some(({ lastToken }) => lastToken === at - 1);
  return clockEnd(tokens, at, isDue && Boolean(leadsOn || (isAfterValue && BEFORE_CLOCK.has(hashes[at - 1]))));
}

/** "Dropped 2 g/dL", "a rise of 0.5", "(-3 kg)". "Rose 1.2 -> 1.8" gives no change, but two results. */
export function isChange({ hashes }: Tokens, at: number, { lastToken, unit }: WrittenValue): boolean {
  const isHedged = HEDGES.has(hashes[at - 1]);
  const before = isHedged ? at - 2 : at - 1;
  const next = hashes[lastToken + 1];
  if (ARROWS.has(next)) return false;
  if (SIGNS.has(hashes[at - 1]) && hashes[at - 2] === OPEN_BRACKET && unit !== undefined) return true;
  if (CHANGES_OR_GRADES.has(hashes[before])) return isHedged || unit !== undefined || next === FROM;
  return (
    CHANGES.has(hashes[before]) ||
    (hashes[before] === OF && CHANGE_NOUNS.has(hashes[before - 1])) ||
    (CHANGE_NOUNS.has(next) && unit !== undefined && hashes[lastToken + 2] !== FROM)
  );
}
