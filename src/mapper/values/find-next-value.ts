// The walk from one value to the next of the same test: "1.2 -> 1.8", "7.2, down from 8.1", a table's next cell.

import { APOSTROPHE, CLOSE_BRACKET, COMMA, HYPHEN, OPEN_BRACKET, PERIOD } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, NUMBER, SPACED, UPPER_CASE, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { isGoalAt } from "./is-target.js";
import {
  ARROWS,
  BAR,
  CHANGES_OR_GRADES,
  dateAt,
  FROM,
  HEDGES,
  isChange,
  type Lead,
  MOVED,
  momentEnd,
  RANGES,
  RULES,
  SIDES,
  TO,
  valueAt,
} from "./read-at.js";
import { timingAfter, timingAt } from "./read-timing.js";
import type { WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { mayBeResult } from "./to-measurement.js";
import { FLAGS, LINKS, NEW_CLAUSE, valueWords } from "./value-words.js";

const EARLIER_SIGNS = valueWords("earlier sign");
const FOLLOWS_VALUE = valueWords("follows value");
const NEW_SIGNS = valueWords("new sign");
const SERIES_LINKS = valueWords("series link");
const SERIES_SIGNS = valueWords("series sign");
const [AND, IT, PEAKED, WAS, LESS] = ["and", "it", "peaked", "was", "<"].map(hashOf);
const CIRCUMSTANCES = wordSet("on in with");
const DOSE_UNIT = /^(?:m|mc|u)?g$/;
const MOST_STEPS = 40;
/** In tokens, which may stand for some empty cells. */
const LONGEST_RULE = 12;

/** What the clause so far has said of the value that may come next. */
interface Clause extends Pick<Lead, "goal" | "timing" | "date" | "isEarlier" | "isBeside"> {
  /** A word or arrow ties it to the value before. */
  isSigned?: boolean;
  /** It says that the value is a later one, which holds even past words about other things. */
  isNew?: boolean;
  /** It has a word that is about something else, which a number would then be of. */
  hasStranger?: boolean;
}

/** Whether a number stands alone, and counts nothing: not as in "10 squamous cells" or "40% stenosis". */
function standsAlone(place: ResultPlace, { lastToken, unit }: WrittenValue): boolean {
  const { tokens, limit, sentence } = place;
  const next = lastToken + 1;
  if ((unit !== undefined && unit !== "%") || next > sentence.lastToken) return true;
  const hash = tokens.hashes[next];
  if (!(tokens.flags[next] & WORD)) return hash !== APOSTROPHE;
  const isKnown = [SERIES_LINKS, SIDES, FLAGS, FOLLOWS_VALUE].some((words) => words.has(hash));
  return next < limit && (isKnown || timingAt(place, next) !== undefined || dateAt(place, next) !== undefined);
}

/** A later value is in figures, if the first was. The end of "15, 000" is none. */
function figureAt(place: ResultPlace, at: number, previous: Lead): WrittenValue | undefined {
  const { hashes, flags, text, starts } = place.tokens;
  const value = valueAt(place, at);
  const isFigure = value?.comparator || flags[at] & NUMBER || hashes[at] === PERIOD;
  return (isFigure || flags[previous.at] & WORD) && !text.startsWith("00", starts[at]) ? value : undefined;
}

/** "From 7.1" and "rose to 7.1" may go on with "to", but "ranging from 7.1" gives no later value by it. */
function hasMoved({ tokens: { hashes } }: ResultPlace, { at, isEarlier }: Lead): boolean {
  const opener = at - 1 - Number(HEDGES.has(hashes[at - 1]));
  const word = hashes[opener];
  if (isEarlier || RANGES.has(hashes[opener - 1])) return false;
  return word === FROM || word === TO || MOVED.has(word) || CHANGES_OR_GRADES.has(word);
}

const isDated = ({ dates }: ResultPlace, { lastToken }: WrittenValue) =>
  dates.some(({ firstToken }) => firstToken > lastToken && firstToken <= lastToken + 2);

/**
 * The value that follows `previous`, whose remarks end at token `after`. Past words about other things, a number counts only
 * in a clause of its own: "7.1, transfused 2 units, now 11.2". One that nothing puts in order is beside the last.
 */
export function findNextValue(place: ResultPlace, after: number, previous: Lead): Lead | undefined {
  const { tokens, limit, columns, sentence, lab } = place;
  const { hashes, flags } = tokens;
  const isNextSentence = after < sentence.firstToken;
  let clause: Clause = {};
  let isMoving = !isNextSentence && hasMoved(place, previous);
  let [isFar, isFirstClause, saysIt] = [isNextSentence, !isNextSentence, false];

  /** Takes in a date or time, or words such as "now". Gives the last token. */
  function passTime(at: number): number | undefined {
    const [timed, dated] = [timingAt(place, at), dateAt(place, at)];
    if (timed) {
      const isCurrent = timed.timing === "current";
      // In "7.1 in the ED now 11.2", the other words only said where the first was taken.
      if (isCurrent && isFirstClause) clause.hasStranger = false;
      // A peak is earlier than the value before it, unless a word leads to it: "1.2 (peak 2.8)", but "1.2 to a peak of 2.8".
      clause.isEarlier ||= !isCurrent && !clause.isSigned && hashes[at] !== PEAKED;
      clause = { ...clause, timing: timed.timing, isSigned: true, isNew: clause.isNew || isCurrent };
    }
    // In "1500 -> 2000" there is no year.
    if (!dated || (dated.lastToken === at && flags[at] & NUMBER && ARROWS.has(hashes[at - 1])))
      return timed?.lastToken ?? momentEnd(place, at, true);
    clause.isSigned = true;
    if (dated !== previous.date) clause.date = dated;
    return dated.lastToken;
  }

  function passWord(at: number): void {
    const hash = hashes[at];
    // In "glucose (27), magnesium (0.6)" the bracket is the other word's.
    if (hash === OPEN_BRACKET && flags[at + 1] & NUMBER && clause.hasStranger && !isFirstClause) return;
    // "Normalized ratio (INR) 6.9" names something else.
    const endsShortForm = hash === CLOSE_BRACKET && hashes[at - 2] === OPEN_BRACKET && flags[at - 3] & WORD;
    if (endsShortForm && clause.hasStranger && flags[at - 1] & UPPER_CASE) return;
    if (NEW_CLAUSE.has(hash)) {
      const endsThought = hash === COMMA || hash === AND || (clause.hasStranger && hash !== CLOSE_BRACKET);
      // "In June, 1.1" keeps its date.
      const date = hash === COMMA && !isFirstClause && !clause.hasStranger ? clause.date : undefined;
      if (endsThought && hash !== IT) clause = { goal: clause.goal, date, isSigned: date !== undefined };
      clause.hasStranger = isFirstClause = false;
      saysIt ||= hash === IT;
    }
    const isLink =
      [SERIES_LINKS, NEW_CLAUSE, NEW_SIGNS].some((words) => words.has(hash)) || (clause.goal && LINKS.has(hash));
    // "Increased to 20" may be said of a dose.
    const moves = MOVED.has(hash) || (CHANGES_OR_GRADES.has(hash) && (!isFar || saysIt));
    if (isGoalAt(tokens, at)) clause.goal = clause.isSigned = true;
    else if (SIDES.has(hash)) clause.isBeside = true;
    else if (moves && (!clause.hasStranger || (isFirstClause && MOVED.has(hash)))) isMoving = true;
    else if (hash === TO && isMoving)
      clause = {
        ...clause,
        hasStranger: false,
        isNew: true,
        isEarlier: false,
        timing: clause.isNew ? clause.timing : undefined,
      };
    else if (!isLink && flags[at] & WORD && (FLAGS.get(hash) ?? "normal") === "normal") {
      clause.hasStranger = isFar = true;
      isMoving &&= !CHANGES_OR_GRADES.has(hash);
    }
    const pointsBack = hash === LESS && hashes[at + 1] === HYPHEN;
    const isThen = hash === WAS && (hashes[at - 1] === AND || saysIt || clause.isNew || previous.timing === "initial");
    clause.isNew ||= NEW_SIGNS.has(hash);
    clause.isSigned ||= pointsBack || SERIES_SIGNS.has(hash);
    clause.isEarlier ||= pointsBack || (EARLIER_SIGNS.has(hash) && !isThen);
  }

  function leadOf(at: number, value: WrittenValue): Lead | undefined {
    const { isSigned, isNew, hasStranger, ...said } = clause;
    // "Saturation 75% on 100% oxygen".
    if (
      hasStranger ||
      (CIRCUMSTANCES.has(hashes[at - 1]) && !said.isEarlier) ||
      (value.unit !== undefined && !mayBeResult(lab, value))
    )
      return undefined;
    const isAlone = standsAlone(place, value);
    const gap = hashes.subarray(after + 1, at);
    const isRuled = gap.length <= LONGEST_RULE && gap.every((hash) => RULES.has(hash));
    const isSpaced = flags[at] & WIDE_GAP || hashes[at - 1] === BAR || (flags[at] & SPACED && isAlone);
    const isCell = !isFar && !isSigned && isRuled && Boolean(isSpaced || columns.length > 0);
    // "Off warfarin since, and 1.0 today".
    const isSaidNow = hashes[at - 1] === AND && timingAt(place, value.lastToken + 1)?.timing === "current";
    // "35% to 45%" is a range, unless something says that it moved.
    const isRange = at === after + 2 && hashes[at - 1] === TO && !previous.isEarlier;
    if (!(isAlone || isCell || said.goal || (isRange && value.unit)) || (isNextSentence && !isNew && !isSaidNow))
      return undefined;
    // "0.9 (1.9 on 2 June)".
    said.isEarlier ||= hashes[at - 1] === OPEN_BRACKET && isDated(place, value);
    const isOrdered =
      said.isEarlier ||
      isNew ||
      isCell ||
      timingAfter(place, value.lastToken) !== undefined ||
      (isSigned && !isRange && !said.isBeside && !isFar);
    return { ...said, at, value, isFar, isCell, isBeside: !isOrdered && !said.goal };
  }

  for (let at = after + 1; at < Math.min(limit, after + MOST_STEPS); at++) {
    const passed = passTime(at);
    const isArrow = !clause.goal && ARROWS.has(hashes[at]);
    const value = passed === undefined && !isArrow ? figureAt(place, at, previous) : undefined;
    if (!value) {
      if (passed === undefined) passWord(at);
      at = passed ?? at;
      continue;
    }
    if (!isChange(tokens, at, value)) {
      const lead = leadOf(at, value);
      // After "on Lasix 20", a later number may be the dose.
      if (lead || value.unit === undefined || DOSE_UNIT.test(value.unit)) return lead;
      clause.hasStranger = isFar = true;
    }
    at = value.lastToken;
  }
  return undefined;
}
