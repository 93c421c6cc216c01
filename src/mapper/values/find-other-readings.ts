// What the unread rest of a sentence may make of a value. A rule decides only where these change nothing.

import { HYPHEN, SLASH } from "../../text/marks.js";
import { applyComparator, type Comparator } from "../../text/read-quantity.js";
import { NUMBER, SPACED, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import { isGoalAt } from "./is-target.js";
import { dateAt, HEDGES, isChange, type Lead, momentEnd, OF, valueAt } from "./read-at.js";
import { timingAt } from "./read-timing.js";
import type { WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { COPULAS, LINKS, NEW_CLAUSE, valueTable, valueWords } from "./value-words.js";

const LOOSE_BOUNDS = valueTable("loose bound");
const BEFORE_BOUND = valueWords("before loose bound");
const OCCASIONS = valueWords("occasion");
const FOLLOWS_VALUE = valueWords("follows value");
const NOT_LATER = valueWords("not later");
const FURTHEST_BOUND = 6;
const FURTHEST_NUMBER = 24;
/** How many times higher or lower than the vocabulary's a laboratory's limit of normal may be. */
const LIMITS_DIFFER = 3;

/** The ways in which words around a value may bound it: "upwards of 100", "470 at the very least". */
function looseBounds({ tokens, limit }: ResultPlace, test: Mention, { at, value }: Lead): Comparator[] {
  const { hashes, flags } = tokens;
  for (let next = value.lastToken + 1; next < Math.min(limit, value.lastToken + FURTHEST_BOUND); next++) {
    if (flags[next] & NUMBER) break;
    const found = LOOSE_BOUNDS.longestAt(tokens, next, limit);
    // In "at least in part" the words are of something else.
    if (found && !(found.lastToken + 1 < limit && flags[found.lastToken + 1] & WORD))
      return [found.values[0] as Comparator];
  }
  for (let before = Math.max(test.lastToken + 1, at - 3); before < at; before++) {
    const found = LOOSE_BOUNDS.longestAt(tokens, before, at);
    if (found?.lastToken === at - 1) return [found.values[0] as Comparator];
  }
  // A word that no list has, as in "was a hair short of 100".
  const isUnknown = hashes[at - 1] === OF && at - 2 > test.lastToken && !LINKS.has(hashes[at - 2]);
  return isUnknown && [COPULAS, HEDGES, BEFORE_BOUND].some((words) => words.has(hashes[at - 3])) ? ["min", "max"] : [];
}

/** Whether a number counts nothing, and is no part of a name, a ratio or a change. */
function isBare(place: ResultPlace, at: number, value: WrittenValue): boolean {
  const { tokens, sentence } = place;
  const { hashes, flags } = tokens;
  const next = value.lastToken + 1;
  if ((flags[at - 1] & WORD && !(flags[at] & SPACED)) || hashes[at - 1] === SLASH || isChange(tokens, at, value))
    return false;
  if (next > sentence.lastToken) return true;
  if (!(flags[next] & WORD)) return hashes[next] !== HYPHEN && hashes[next] !== SLASH;
  return FOLLOWS_VALUE.has(hashes[next]) || OCCASIONS.has(hashes[next]);
}

/** The numbers after token `after`. One may be a later result if its clause names an occasion, and no other subject. */
function unreadNumbers(place: ResultPlace, after: number): { value: WrittenValue; mayBeLater: boolean }[] {
  const { tokens, limit } = place;
  const { hashes, flags } = tokens;
  const numbers = [];
  let [mayBeLater, isOpening] = [false, false];
  for (let at = after + 1; at < Math.min(limit, after + FURTHEST_NUMBER); at++) {
    const passed = dateAt(place, at)?.lastToken ?? momentEnd(place, at, true);
    const value = passed === undefined && flags[at] & NUMBER ? valueAt(place, at) : undefined;
    if (value && isBare(place, at, value)) numbers.push({ value, mayBeLater });
    if (value || passed !== undefined) at = value?.lastToken ?? passed ?? at;
    else if (NEW_CLAUSE.has(hashes[at])) isOpening = true;
    else if (flags[at] & WORD) {
      const timing = timingAt(place, at)?.timing;
      if (isOpening) mayBeLater = OCCASIONS.has(hashes[at]);
      if (isGoalAt(tokens, at) || NOT_LATER.has(hashes[at]) || (timing && timing !== "current")) mayBeLater = false;
      isOpening = false;
    }
  }
  return numbers;
}

/** What else the last value of a series may be. What has been read of it ends at token `end`. */
export function findOtherReadings(
  place: ResultPlace,
  test: Mention,
  lead: Lead,
  result: Measurement,
  end: number,
): Measurement[] {
  const { lab } = place;
  const { value } = lead;
  if (result.goal || lab.scale || (result.low === undefined && result.high === undefined)) return [];
  const restated = (other: WrittenValue, reference?: WrittenValue) => toMeasurement(lab, other, result, reference);
  const bounds = value.comparator ? [] : looseBounds(place, test, lead);
  const readings = bounds.map((bound) => restated(applyComparator(value, bound)));
  for (const { value: other, mayBeLater } of unreadNumbers(place, end)) {
    const read = restated({ ...other, unit: other.unit ?? value.unit });
    if (read?.high === undefined) continue;
    const isRange = other.low < other.high;
    if (mayBeLater && !isRange && result.timing !== "current" && !lead.isEarlier) readings.push(read);
    const ratio = read.high / (lab.normal?.high ?? Number.NaN);
    if (!result.reference && ratio < LIMITS_DIFFER && ratio > 1 / LIMITS_DIFFER && (isRange || !place.group))
      readings.push({ ...result, reference: { low: isRange ? read.low : undefined, high: read.high } });
  }
  return readings.filter((reading) => reading !== undefined);
}
