import { findUnit } from "../../ontology/labs.js";
import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, PERIOD } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, NUMBER, SPACED, type Tokens, tokenEnding, UPPER_CASE, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { namesSpecimen } from "./is-anothers.js";
import { isGoalAt } from "./is-target.js";
import {
  BAR,
  BY,
  CHANGE_NOUNS,
  clockEnd,
  dateAt,
  FROM,
  isChange,
  type Lead,
  MOVED,
  momentEnd,
  OF,
  SIDES,
  TO,
  valueAt,
} from "./read-at.js";
import { leaderEnd, readReference } from "./read-remarks.js";
import { timingAt } from "./read-timing.js";
import { readUnit, type WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { mayBeResult } from "./to-measurement.js";
import { COPULAS, FLAGS, GOALS, LINKS, valueTable, valueWords } from "./value-words.js";

const ENDS_RESULT = valueWords("ends result");
const INTRODUCES_VALUE = valueWords("introduces value");
const LINK_PHRASES = valueTable("link phrase");
const [AND, ONE, PLUS] = ["and", "1", "+"].map(hashOf);
const BEFORE_CELL = wordSet(") ] : | =");
/** After one of these, "2050" is a year and "2 liters" a circumstance. */
const PREPOSITIONS = wordSet("in on from since during");
const MOST_STEPS = 20;
/** Words that are no known link may still lie before a value: "A1c on metformin was 7.2". More may before "was". */
const MOST_STRANGERS = 3;
const MOST_STRANGERS_BEFORE_VERB = 5;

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
  const { hashes, flags } = place.tokens;
  const isCell = hashes[at] !== OPEN_BRACKET && (flags[at] & WIDE_GAP) !== 0;
  const range = place.group ? undefined : readReference(place, at - 1, isCell);
  if (!range) return undefined;
  let next = range.lastToken + 1;
  while (next < place.limit && BEFORE_CELL.has(hashes[next])) next++;
  const value = next < place.limit && !dateAt(place, next) ? valueAt(place, next) : undefined;
  return value && (value.low === value.high || !range.comparator) && mayBeResult(place.lab, value) ? range : undefined;
}

const SPREAD = /(?:\[\d[^\]\n]{2,60}\]|\(\d+-\d+\)\/\(\d+-\d+\))(?=\s*\d)/y;

/** The last token of the day's lowest and highest, which a flowsheet prints before the latest: "Pulse: [70-110] 72". */
function spreadEnd(tokens: Tokens, at: number): number | undefined {
  if (tokens.flags[at] & (WORD | NUMBER)) return undefined;
  SPREAD.lastIndex = tokens.starts[at];
  const match = SPREAD.exec(tokens.text);
  return match ? tokenEnding(tokens, at, match[0].length) : undefined;
}

/** The sign of "K+ 4.1". That of "weight +2 kg" is the number's. */
function chargeAt({ tokens: { hashes, flags }, lab }: ResultPlace, at: number): number | undefined {
  return hashes[at] === PLUS && !(flags[at] & SPACED) && lab.units[0].name.includes("/") ? at : undefined;
}

/** A unit that stands before the values: "Cr (mg/dL) 1.7", or a table's column of units. */
function unitHeadingAt({ tokens, limit, lab }: ResultPlace, at: number) {
  const hash = tokens.hashes[at];
  const isMark = hash === OPEN_BRACKET || hash === COMMA || hash === BAR;
  const found = isMark || tokens.flags[at] & SPACED ? readUnit(tokens, at + Number(isMark), limit) : undefined;
  if (!found) return undefined;
  const isBracketed = hash === OPEN_BRACKET && tokens.hashes[found.lastToken + 1] === CLOSE_BRACKET;
  // A lone word, such as the "in" of "height in clinic", may be no unit.
  const isSetOff = isMark || tokens.flags[at] & WIDE_GAP || found.lastToken > at;
  return isBracketed || (isSetOff && findUnit(lab, found.values[0])) ? found : undefined;
}

/** Whether a value is still this test's after other words: it follows "was", or has the test's own form or unit. */
function isIntroduced({ tokens, lab, group }: ResultPlace, at: number, { unit }: WrittenValue, strangers: number) {
  const before = tokens.hashes[at - 1];
  if (strangers > MOST_STRANGERS) return strangers <= MOST_STRANGERS_BEFORE_VERB && COPULAS.has(before);
  const hasOwnUnit = unit !== undefined && unit !== "%" && findUnit(lab, unit) !== undefined;
  return INTRODUCES_VALUE.has(before) || group !== undefined || (hasOwnUnit && strangers < MOST_STRANGERS);
}

/** A list under a label starts at 1, so the "83." of "Pulse:  83.  Weight" numbers no item. */
function isItemNumber(tokens: Tokens, at: number): boolean {
  if (!(tokens.flags[at] & NUMBER) || listMarkerEnd(tokens, at) < 0) return false;
  return tokens.hashes[at - 1] !== COLON || tokens.hashes[at] === ONE;
}

interface First {
  lead?: Lead;
  /** The word that grades the result, or -1. */
  flagToken: number;
  /** Only links lay before the limit, so the value may be on the next line. */
  ranOut?: boolean;
}

/** Walks from token `from` to a test's first value. Where `isStrict`, only known words may lie on the way. */
export function findFirstValue(place: ResultPlace, from: number, isStrict = false): First {
  const { tokens, limit, lab, sentence } = place;
  const { hashes, flags } = tokens;
  const said: Omit<Lead, "at" | "value"> = {};
  let flagToken = -1;
  let unit: string | undefined;
  let strangers = 0;
  let afterComma = false;

  /** Takes in what says when, or in what range or unit, the value is. Gives its last token. */
  function passPreamble(at: number): number | undefined {
    const passed =
      LINK_PHRASES.longestAt(tokens, at, limit)?.lastToken ??
      leaderEnd(place, at) ??
      spreadEnd(tokens, at) ??
      chargeAt(place, at);
    if (passed !== undefined) return passed;
    const [timed, dated] = [timingAt(place, at), dateAt(place, at)];
    said.timing = timed?.timing ?? said.timing;
    // "Platelets 2050" is a value, although it looks like a year.
    const isDue = PREPOSITIONS.has(hashes[at - 1]) || flags[at + 1] & NUMBER || hashes[at + 1] === COLON;
    if (dated && (dated.lastToken > at || !(flags[at] & NUMBER) || isDue)) {
      said.date = dated;
      return dated.lastToken;
    }
    const moment = timed?.lastToken ?? (at > from ? momentEnd(place, at, false) : clockEnd(tokens, at));
    if (moment !== undefined) return moment;
    const reference = said.reference || strangers > 0 ? undefined : referenceAt(place, at);
    const heading = reference ? undefined : unitHeadingAt(place, at);
    said.reference ??= reference;
    unit = heading?.values[0] ?? unit;
    return (reference ?? heading)?.lastToken;
  }

  if (from === sentence.firstToken && isItemNumber(tokens, from)) return { flagToken };
  for (let at = from, steps = 0; at < limit; at++, steps++) {
    if (steps === MOST_STEPS) return { flagToken };
    const hash = hashes[at];
    const passed = passPreamble(at);
    const value = passed === undefined ? valueAt(place, at) : undefined;
    if (passed !== undefined) at = passed;
    // "Has risen by 4 and is now 12".
    else if (value && isChange(tokens, at, value)) at = value.lastToken + Number(hashes[value.lastToken + 1] === AND);
    // In "saturation on 2 liters was 95%", the first number is of something else.
    else if (value?.unit && !isStrict && PREPOSITIONS.has(hashes[at - 1]) && !mayBeResult(lab, value))
      [strangers, at] = [strangers + 1, value.lastToken];
    else if (value) {
      // The "2" of "hemoglobin A2" is part of a name.
      if (at > from && !(flags[at] & SPACED) && flags[at - 1] & UPPER_CASE && !lab.scale) return { flagToken };
      if (strangers > 0 && !isIntroduced(place, at, value, strangers)) return { flagToken };
      return { flagToken, lead: { ...said, at, value: { ...value, unit: value.unit ?? unit }, isFar: strangers > 0 } };
    } else if (hash === OPEN_BRACKET && hashes[at + 2] === CLOSE_BRACKET && isQualifier(place, at + 1)) at += 2;
    else if (isGoalAt(tokens, at)) said.goal = true;
    else if (hash === COMMA) afterComma = true;
    else if (FLAGS.has(hash) && hashes[at + 1] !== COLON && !afterComma && strangers === 0) flagToken = at;
    else if (!LINKS.has(hash) && !GOALS.has(hash) && !SIDES.has(hash) && !MOVED.has(hash) && hash !== BAR) {
      if (isStrict || !(flags[at] & WORD) || afterComma || ENDS_RESULT.has(hash)) return { flagToken };
      // "Weight loss over the year, up to 20 kg", but not "an increase to 20".
      if (CHANGE_NOUNS.has(hash) && ![TO, OF, FROM, BY].includes(hashes[at + 1])) return { flagToken };
      strangers++;
    }
  }
  return { flagToken, ranOut: strangers === 0 && flagToken < 0 && !said.goal && hashes[limit - 1] !== PERIOD };
}
