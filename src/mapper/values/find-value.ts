// The walks from a test's name to its first value, and from each value to the next.

import { findUnit } from "../../ontology/labs.js";
import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, PERIOD, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, NUMBER, SPACED, type Tokens, tokenEnding, tokenText, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { FoundDate } from "./find-dates.js";
import { namesSpecimen } from "./is-anothers.js";
import { isGoalAt } from "./is-target.js";
import { readGroup } from "./read-group.js";
import { readReference } from "./read-remarks.js";
import { type Timing, timingAfter, timingAt } from "./read-timing.js";
import { readOwnValue, readUnit, readValue, type WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { FLAGS, GOALS, LINKS, valueWords } from "./value-words.js";

const CHANGES = valueWords("change");
const CHANGES_OR_GRADES = valueWords("change or grade");
const CHANGE_NOUNS = valueWords("change noun");
const COPULAS = valueWords("copula");
const COUNTED = valueWords("counted");
const EARLIER_SIGNS = valueWords("earlier sign");
const ENDS_RESULT = valueWords("ends result");
const HEDGES = valueWords("hedge");
const INTRODUCES_VALUE = valueWords("introduces value");
const MOVED = valueWords("moved");
const NEW_CLAUSE = valueWords("new clause");
const SERIES_LINKS = valueWords("series link");
const SERIES_SIGNS = valueWords("series sign");
const SIDES = valueWords("side");
const ARROWS = wordSet("- > → ⇒");
const [AND, FROM, IT, OF, PEAKED, TO, WAS] = ["and", "from", "it", "of", "peaked", "to", "was"].map(hashOf);
export const BAR = hashOf("|");
const MOST_STEPS = 20;
/** Words that are no known link may still lie before a value: "A1c on metformin was 7.2". More may before "was". */
const MOST_STRANGERS = 3;
const MOST_STRANGERS_BEFORE_VERB = 5;
const NOWHERE = { start: 0, end: 0 };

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

export function valueAt({ tokens, limit, lab, group }: ResultPlace, at: number): WrittenValue | undefined {
  const { hashes, flags } = tokens;
  if (group) return readGroup(tokens, at, limit, group)?.[group.indexOf(lab)];
  // "From 1.2 to 1.8" is two results, not a range.
  const end = hashes[at - 1] === FROM && hashes[at + 1] === TO ? at + 1 : limit;
  const own = readOwnValue(tokens, at, end, lab);
  if (own || lab.scale) return own;
  // Only where a test can be negative is the hyphen of "T-score -2.5" a sign.
  const value = readValue(tokens, at, end, { isSigned: lab.plausible.low < 0 });
  const isRatio = value && hashes[value.lastToken + 1] === SLASH && flags[value.lastToken + 2] & NUMBER;
  return isRatio ? undefined : value;
}

function dateAt(place: ResultPlace, at: number): FoundDate | undefined {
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
function momentEnd({ tokens, dates, limit }: ResultPlace, at: number, isAfterValue: boolean): number | undefined {
  const { hashes, flags } = tokens;
  if (!(flags[at] & NUMBER)) return undefined;
  if (COUNTED.has(hashes[at - 1]) && /^\d\d?$/.test(tokenText(tokens, at))) return at;
  const next = hashes[at + 1];
  const leadsOn = at + 1 < limit && (flags[at + 1] & NUMBER || COPULAS.has(next) || next === COLON);
  const isDue = BEFORE_CLOCK.has(hashes[at - 1]) || dates.some(({ lastToken }) => lastToken === at - 1);
  return clockEnd(tokens, at, isDue && Boolean(leadsOn || (isAfterValue && BEFORE_CLOCK.has(hashes[at - 1]))));
}

/** "Dropped 2 g/dL", "a rise of 0.5". "Rose 1.2 -> 1.8" gives no change, but two results. */
function isChange({ hashes }: Tokens, at: number, { lastToken, unit }: WrittenValue): boolean {
  const isHedged = HEDGES.has(hashes[at - 1]);
  const before = isHedged ? at - 2 : at - 1;
  const next = hashes[lastToken + 1];
  if (ARROWS.has(next)) return false;
  if (CHANGES_OR_GRADES.has(hashes[before])) return isHedged || unit !== undefined || next === FROM;
  return (
    CHANGES.has(hashes[before]) ||
    (hashes[before] === OF && CHANGE_NOUNS.has(hashes[before - 1])) ||
    (CHANGE_NOUNS.has(next) && unit !== undefined && hashes[lastToken + 2] !== FROM)
  );
}

/** A word in brackets that leaves the test what it is: "HbA1c (NGSP)". */
function isQualifier(place: ResultPlace, at: number): boolean {
  const { hashes, flags } = place.tokens;
  return (
    Boolean(flags[at] & WORD) &&
    !GOALS.has(hashes[at]) &&
    !FLAGS.has(hashes[at]) &&
    !namesSpecimen(place, at) &&
    !timingAt(place, at)
  );
}

/** A range that is printed before the value: "Creatinine 0.6 - 1.3 mg/dL 1.8". */
function referenceAt(place: ResultPlace, at: number): WrittenValue | undefined {
  const { hashes } = place.tokens;
  const range = place.group
    ? undefined
    : readReference(
        place,
        at - 1,
        hashes[at] !== OPEN_BRACKET && hashes[at - 1] !== OPEN_BRACKET && Boolean(place.tokens.flags[at] & WIDE_GAP),
      );
  if (!range) return undefined;
  let next = range.lastToken + 1;
  while (next < place.limit && !(place.tokens.flags[next] & (WORD | NUMBER)) && BEFORE_CELL.has(hashes[next])) next++;
  const value = next < place.limit && !dateAt(place, next) ? valueAt(place, next) : undefined;
  return value && (value.low === value.high || !range.comparator) && toMeasurement(place.lab, value, NOWHERE, range)
    ? range
    : undefined;
}

const BEFORE_CELL = wordSet(") ] : | =");

/** What a walk to a first value has found. It `ranOut` if it met only links before its limit. */
export interface First {
  lead?: Lead;
  /** The word that grades the result, or -1. */
  flagToken: number;
  ranOut?: boolean;
}

/** Walks from token `from` to the first value. Where `isStrict`, only known words may lie on the way. */
export function findFirst(place: ResultPlace, from: number, isStrict = false): First {
  const { tokens, limit, lab, sentence } = place;
  const { hashes, flags } = tokens;
  const said: Omit<Lead, "at" | "value"> = {};
  let flagToken = -1;
  let unit: string | undefined;
  let strangers = 0;
  let afterComma = false;
  let at = from;
  if (at === sentence.firstToken && flags[at] & NUMBER && listMarkerEnd(tokens, at) >= 0) return { flagToken };
  for (let steps = 0; at < limit; at++, steps++) {
    if (steps === MOST_STEPS) return { flagToken };
    const hash = hashes[at];
    const timed = timingAt(place, at);
    if (timed) said.timing = timed.timing;
    const dated = dateAt(place, at);
    // "Platelets 2050" is a value, although it looks like a year.
    if (dated && !(dated.lastToken === at && flags[at] & NUMBER && !BEFORE_YEAR.has(hashes[at - 1]))) {
      [said.date, at] = [dated, dated.lastToken];
      continue;
    }
    const skipped = timed?.lastToken ?? (at > from ? momentEnd(place, at, false) : clockEnd(tokens, at));
    if (skipped !== undefined) {
      at = skipped;
      continue;
    }
    const reference = said.reference || strangers > 0 ? undefined : referenceAt(place, at);
    if (reference) {
      [said.reference, at] = [reference, reference.lastToken];
      continue;
    }
    const value = valueAt(place, at);
    if (value && isChange(tokens, at, value)) {
      at = value.lastToken;
      continue;
    }
    // In "saturation on 2 liters was 95%", the first number is of something else.
    const isOther =
      value?.unit !== undefined &&
      !findUnit(lab, value.unit) &&
      !FLAGS.has(hashes[value.lastToken]) &&
      BEFORE_YEAR.has(hashes[at - 1]) &&
      !toMeasurement(lab, value, NOWHERE);
    if (value && isOther && !isStrict) {
      [strangers, at] = [strangers + 1, value.lastToken];
      continue;
    }
    if (value) {
      const most = COPULAS.has(hashes[at - 1]) ? MOST_STRANGERS_BEFORE_VERB : MOST_STRANGERS;
      const isSpelled = flags[value.lastToken] & WORD && !value.unit && flags[at] & WORD;
      const isSetOff =
        place.group ||
        (value.unit !== undefined &&
          findUnit(lab, value.unit) &&
          value.unit !== "%" &&
          strangers < MOST_STRANGERS &&
          !isSpelled);
      if (strangers > most || (strangers > 0 && !INTRODUCES_VALUE.has(hashes[at - 1]) && !isSetOff))
        return { flagToken };
      return { flagToken, lead: { ...said, at, value: { ...value, unit: value.unit ?? unit }, isFar: strangers > 0 } };
    }
    const heading =
      hash === OPEN_BRACKET || flags[at] & WIDE_GAP || hash === COMMA || hash === BAR
        ? unitHeading(place, at)
        : undefined;
    if (heading) [unit, at] = [heading.unit, heading.lastToken];
    else if (hash === OPEN_BRACKET && hashes[at + 2] === CLOSE_BRACKET && isQualifier(place, at + 1)) at += 2;
    else if (isGoalAt(tokens, at)) said.goal = true;
    else if (hash === COMMA) afterComma = true;
    else if (FLAGS.has(hash) && hashes[at + 1] !== COLON && !afterComma && strangers === 0) flagToken = at;
    else if (!LINKS.has(hash) && !GOALS.has(hash) && !SIDES.has(hash) && !MOVED.has(hash) && hash !== BAR) {
      if (isStrict || !(flags[at] & WORD) || afterComma || ENDS_RESULT.has(hash)) return { flagToken };
      strangers++;
    }
  }
  return { flagToken, ranOut: strangers === 0 && flagToken < 0 && !said.goal && hashes[at - 1] !== PERIOD };
}

const BEFORE_YEAR = wordSet("in on from since during");

/** A unit that stands before the values: "Cr (mg/dL) 1.7", or a table's column of units. */
function unitHeading({ tokens, limit, lab }: ResultPlace, at: number) {
  const isMark = !(tokens.flags[at] & (WORD | NUMBER));
  const found = readUnit(tokens, at + Number(isMark), limit);
  if (!found) return undefined;
  const isBracketed = tokens.hashes[at] === OPEN_BRACKET && tokens.hashes[found.lastToken + 1] === CLOSE_BRACKET;
  return isBracketed || findUnit(lab, found.values[0])
    ? { unit: found.values[0], lastToken: found.lastToken }
    : undefined;
}

/** Whether a number stands alone, and counts nothing: not the "10" of "10 squamous cells". */
function standsAlone(place: ResultPlace, { lastToken, unit }: WrittenValue): boolean {
  const { tokens, limit, sentence } = place;
  const next = lastToken + 1;
  if (unit !== undefined || next > sentence.lastToken || !(tokens.flags[next] & WORD)) return true;
  const hash = tokens.hashes[next];
  return (
    next < limit &&
    (SERIES_LINKS.has(hash) ||
      SIDES.has(hash) ||
      FLAGS.has(hash) ||
      FOLLOWS_VALUE.has(hash) ||
      timingAt(place, next) !== undefined ||
      dateAt(place, next) !== undefined)
  );
}

const FOLLOWS_VALUE = valueWords("follows value");

/**
 * Walks from one value to the next of the same test: "1.2 -> 1.8", "7.2, down from 8.1", a table's next cell. Past words
 * about other things, a value counts only in a clause of its own that says it is new: "7.1, transfused 2 units, now 11.2".
 */
export function findNext(place: ResultPlace, after: number, previous: Lead, isFar = false): Lead | undefined {
  const { tokens, limit, columns } = place;
  const { hashes, flags } = tokens;
  const said: Omit<Lead, "at" | "value"> = {};
  // "From 7.1" waits for its "to".
  let isMoving = hashes[previous.at - 1] === FROM && !previous.isEarlier;
  let [isSigned, isNew, isListed, hasStranger, hasLeftClause, isIt] = [false, false, false, false, isFar, false];
  for (let at = after + 1, steps = 0; at < limit && steps < 2 * MOST_STEPS; at++, steps++) {
    const hash = hashes[at];
    const [timed, dated] = [timingAt(place, at), dateAt(place, at)];
    if (timed) {
      // In "7.1 in the ED now 11.2", the other words only said where the first was taken.
      if (timed.timing === "current" && !hasLeftClause) hasStranger = false;
      said.timing = timed.timing;
      isNew ||= timed.timing === "current";
      // A peak is earlier than the value before it, unless a word leads to it: "1.2 (peak 2.8)", but "1.2 to a peak of 2.8".
      said.isEarlier ||= timed.timing !== "current" && !isSigned && hash !== PEAKED;
      isSigned = true;
    }
    if (dated && !(dated.lastToken === at && flags[at] & NUMBER && ARROWS.has(hashes[at - 1]))) {
      [said.date, isSigned] = [dated === previous.date ? said.date : dated, true];
      at = dated.lastToken;
      continue;
    }
    const skipped = timed?.lastToken ?? momentEnd(place, at, true);
    if (skipped !== undefined) {
      at = skipped;
      continue;
    }
    const isArrow = !said.goal && !(flags[at] & (WORD | NUMBER)) && SERIES_SIGNS.has(hash);
    const value = isArrow ? undefined : valueAt(place, at);
    if (value && isChange(tokens, at, value)) {
      at = value.lastToken;
      continue;
    }
    if (value) {
      const isAlone = standsAlone(place, value);
      const hasOwnTime =
        timingAfter(place, value.lastToken) !== undefined ||
        place.dates.some(({ firstToken }) => firstToken > value.lastToken && firstToken <= value.lastToken + 2);
      const isCell =
        !isFar &&
        !isSigned &&
        steps <= 2 &&
        (Boolean(flags[at] & WIDE_GAP) ||
          hashes[at - 1] === BAR ||
          (steps === 0 && flags[at] & SPACED && isAlone) ||
          (columns.length > 0 && !isListed));
      const isLinked = isNew || (isListed && hasOwnTime) || (!isFar && (isSigned || isCell || said.isBeside));
      const fits =
        value.unit === undefined ||
        toMeasurement(place.lab, value, NOWHERE) !== undefined ||
        FLAGS.has(hashes[value.lastToken]);
      if (!hasStranger && fits && (isAlone || isCell || said.goal) && (isLinked || (isListed && !isFar))) {
        const isBeside = !isSigned && !isCell && !hasOwnTime;
        return { ...said, at, value, isFar, isCell: Boolean(isCell), isBeside: isBeside || (said.isBeside && !isNew) };
      }
      // After "on Lasix 20", a later number may be the dose.
      if (value.unit === undefined || /^(?:m|mc|u)?g$/.test(value.unit)) return undefined;
      [hasStranger, isFar, at] = [true, true, value.lastToken];
      continue;
    }
    if (NEW_CLAUSE.has(hash)) {
      if (hash !== CLOSE_BRACKET && hash !== IT && !isArrow && (hasStranger || hash === COMMA || hash === AND)) {
        [isSigned, isNew, said.timing, said.isEarlier, said.date] = [
          false,
          false,
          undefined,
          false,
          hash === COMMA && hasLeftClause && !hasStranger ? said.date : undefined,
        ];
        isSigned = said.date !== undefined;
      }
      [hasStranger, hasLeftClause] = [false, true];
      isListed = hash === COMMA || hash === AND;
      isIt ||= hash === IT;
      isNew ||= isArrow || hash === IT;
    }
    if (isGoalAt(tokens, at)) [said.goal, isSigned] = [true, true];
    else if (SIDES.has(hash)) said.isBeside = true;
    // "Increased to 20" may be said of a dose.
    else if (!hasStranger && (MOVED.has(hash) || (CHANGES_OR_GRADES.has(hash) && (!isFar || isIt)))) isMoving = true;
    else if (hash === TO && isMoving) [hasStranger, isNew, said.isEarlier] = [false, true, false];
    else if (
      !SERIES_LINKS.has(hash) &&
      !NEW_CLAUSE.has(hash) &&
      hash !== BAR &&
      !FLAGS.has(hash) &&
      !(said.goal && LINKS.has(hash))
    ) {
      if (flags[at] & WORD) [hasStranger, isFar] = [true, true];
      isMoving &&= !CHANGES_OR_GRADES.has(hash);
    }
    isSigned ||= SERIES_SIGNS.has(hash);
    const isThen = hash === WAS && (hashes[at - 1] === AND || isIt || isNew || previous.timing === "initial");
    said.isEarlier ||= EARLIER_SIGNS.has(hash) && !isThen;
  }
  return undefined;
}
