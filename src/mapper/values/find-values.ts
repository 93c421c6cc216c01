import type { Lab } from "../../ontology/labs.js";
import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, SLASH } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, NUMBER, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { wordSet } from "../../text/word-set.js";
import type { Measurement, Mention } from "../mention.js";
import type { FoundDate } from "./find-dates.js";
import { readOwnValue, readUnit, readValue, type WrittenValue } from "./read-value.js";
import { FLAGS, GOALS, LINKS, OTHER_SPECIMENS, valueWords } from "./value-words.js";

/** Where a test's results may stand. */
export interface ResultPlace {
  tokens: Tokens;
  sentence: Sentence;
  /** The token at which the next test's name begins, or the sentence has ended. */
  limit: number;
  dates: readonly FoundDate[];
  /** The dates that head the columns, where the sentence is a row of a table. */
  columns: readonly FoundDate[];
  /** What a row's own fields give for a value that is written without them. */
  unit?: string;
  reference?: WrittenValue;
}

const BEFORE_GOAL_REACHED = valueWords("before goal reached");
const CHANGES = valueWords("change");
const CHANGES_OR_GRADES = valueWords("change or grade");
const EARLIER_SIGNS = valueWords("earlier sign");
const ENDS_RESULT = valueWords("ends result");
const HEDGES = valueWords("hedge");
const INTRODUCES_VALUE = valueWords("introduces value");
const SERIES_LINKS = valueWords("series link");
const SERIES_SIGNS = valueWords("series sign");
const MOST_LINKS = 12;
/** Words that are no known link may still lie before a value: "A1c on metformin was 7.2". */
const MOST_STRANGERS = 3;
const FROM = hashOf("from");
const TO = hashOf("to");
const AND = hashOf("and");
const PEAK = hashOf("peak");
const ARROWS = wordSet("- > →");

const isGoalAt = ({ hashes }: Tokens, at: number) => GOALS.has(hashes[at]) && !BEFORE_GOAL_REACHED.has(hashes[at - 1]);

/** A word in brackets that leaves the test what it is: "HbA1c (NGSP)". */
const isQualifier = ({ hashes, flags }: Tokens, at: number) =>
  flags[at] & WORD && !GOALS.has(hashes[at]) && !FLAGS.has(hashes[at]) && !OTHER_SPECIMENS.has(hashes[at]);

export function isGoalBefore(tokens: Tokens, sentence: Sentence, mention: Mention): boolean {
  for (let at = mention.firstToken - 1; at >= Math.max(sentence.firstToken, mention.firstToken - 4); at--) {
    if (tokens.hashes[at] === COMMA || tokens.hashes[at] === CLOSE_BRACKET || tokens.flags[at] & NUMBER) break;
    if (isGoalAt(tokens, at)) return true;
  }
  return false;
}

export interface Lead {
  /** Where the value starts. */
  at: number;
  value: WrittenValue;
  goal: boolean;
  /** It is older than the value before it: "down from 8.1". */
  isEarlier: boolean;
  date: FoundDate | undefined;
}

function dateAt({ tokens, limit, dates }: ResultPlace, at: number, lab: Lab): FoundDate | undefined {
  for (const date of dates) if (date.firstToken === at) return readOwnValue(tokens, at, limit, lab) ? undefined : date;
  return undefined;
}

function valueAt({ tokens, limit }: ResultPlace, at: number, lab: Lab): WrittenValue | undefined {
  const { hashes, flags } = tokens;
  // "From 1.2 to 1.8" is two results, not a range.
  const end = hashes[at - 1] === FROM && hashes[at + 1] === TO ? at + 1 : limit;
  const own = readOwnValue(tokens, at, end, lab);
  if (own || lab.scale) return own;
  // Only where a test can be negative is the hyphen of "T-score -2.5" a sign.
  const value = readValue(tokens, at, end, { isSigned: lab.plausible.low < 0 });
  const isRatio = value && hashes[value.lastToken + 1] === SLASH && flags[value.lastToken + 2] & NUMBER;
  return isRatio ? undefined : value;
}

/** "Rose 1.2 -> 1.8" gives no change, but two results. */
function isChange({ hashes }: Tokens, at: number, { lastToken, unit }: WrittenValue): boolean {
  const isHedged = HEDGES.has(hashes[at - 1]);
  const word = hashes[isHedged ? at - 2 : at - 1];
  if (ARROWS.has(hashes[lastToken + 1])) return false;
  return CHANGES.has(word) || (CHANGES_OR_GRADES.has(word) && (isHedged || unit !== undefined));
}

/** Walks from a test's name to its first value. Also gives the word that grades the result, if there is one. */
export function findFirst(place: ResultPlace, mention: Mention, lab: Lab): { lead?: Lead; flagToken: number } {
  const { tokens, sentence, limit } = place;
  const { hashes, flags } = tokens;
  let goal = mention.hypothetical || isGoalBefore(tokens, sentence, mention);
  let flagToken = -1;
  let date: FoundDate | undefined;
  let unit: string | undefined;
  let strangers = 0;
  let afterComma = false;
  for (let at = mention.lastToken + 1, steps = 0; at < limit && steps < MOST_LINKS; at++, steps++) {
    const hash = hashes[at];
    const dated = dateAt(place, at, lab);
    // "Platelets 2050" is a value, although it looks like a year.
    if (dated && !(dated.lastToken === at && flags[at] & NUMBER && at === mention.lastToken + 1)) {
      [date, at] = [dated, dated.lastToken];
      continue;
    }
    const value = valueAt(place, at, lab);
    if (value && isChange(tokens, at, value)) {
      at = value.lastToken;
      continue;
    }
    if (value) {
      if (strangers > 0 && !INTRODUCES_VALUE.has(hashes[at - 1])) break;
      return { flagToken, lead: { at, value: { ...value, unit: value.unit ?? unit }, goal, isEarlier: false, date } };
    }
    const heading = hash === OPEN_BRACKET ? readUnit(tokens, at + 1, limit) : undefined;
    if (heading && hashes[heading.lastToken + 1] === CLOSE_BRACKET) [unit, at] = [heading.values[0], heading.lastToken];
    else if (hash === OPEN_BRACKET && hashes[at + 2] === CLOSE_BRACKET && isQualifier(tokens, at + 1)) at += 2;
    else if (isGoalAt(tokens, at)) goal = true;
    else if (hash === COMMA) afterComma = true;
    else if (FLAGS.has(hash) && hashes[at + 1] !== COLON && !afterComma && strangers === 0) flagToken = at;
    else if (!LINKS.has(hash) && !GOALS.has(hash)) {
      if (!(flags[at] & WORD) || afterComma || ENDS_RESULT.has(hash) || ++strangers > MOST_STRANGERS) break;
    }
  }
  return { flagToken };
}

/** Walks from one value to the next of the same test: "1.2 -> 1.8", "7.2, down from 8.1", a table's next cell. */
export function findNext(place: ResultPlace, after: number, previous: Measurement, lab: Lab): Lead | undefined {
  const { tokens, limit, columns } = place;
  const { hashes, flags } = tokens;
  let [signed, goal, isEarlier] = [false, false, false];
  let date: FoundDate | undefined;
  for (let at = after + 1, steps = 0; at < limit && steps < MOST_LINKS; at++, steps++) {
    const hash = hashes[at];
    const dated = dateAt(place, at, lab);
    if (dated) {
      if (dated !== previous.date) date = dated;
      at = dated.lastToken;
      signed = true;
      continue;
    }
    const isArrow = !goal && !(flags[at] & (WORD | NUMBER)) && SERIES_SIGNS.has(hash);
    const value = isArrow ? undefined : valueAt(place, at, lab);
    if (value)
      return signed || flags[at] & WIDE_GAP || columns.length > 0 ? { at, value, goal, isEarlier, date } : undefined;
    if (isGoalAt(tokens, at)) [goal, signed] = [true, true];
    else if (!SERIES_LINKS.has(hash) && !(goal && LINKS.has(hash))) break;
    // A peak that nothing leads on to is past: "1.2 (peak 2.8)", but "1.2 to a peak of 2.8".
    isEarlier ||= hash === PEAK && !signed;
    signed ||= SERIES_SIGNS.has(hash);
    isEarlier ||= EARLIER_SIGNS.has(hash) && hashes[at - 1] !== AND;
  }
  return undefined;
}
