import { findUnit, type Lab } from "../../ontology/labs.js";
import { covering } from "../../text/day.js";
import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import { dateOfEvent, type FoundDate } from "./find-dates.js";
import { readOwnValue, readScore, readUnit, readValue, type WrittenValue } from "./read-value.js";
import { toMeasurement } from "./to-measurement.js";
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

function isGoalBefore(tokens: Tokens, sentence: Sentence, mention: Mention): boolean {
  for (let at = mention.firstToken - 1; at >= Math.max(sentence.firstToken, mention.firstToken - 4); at--) {
    if (tokens.hashes[at] === COMMA || tokens.hashes[at] === CLOSE_BRACKET || tokens.flags[at] & NUMBER) break;
    if (isGoalAt(tokens, at)) return true;
  }
  return false;
}

interface Lead {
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
function findFirst(place: ResultPlace, mention: Mention, lab: Lab): { lead?: Lead; flagToken: number } {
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
function findNext(place: ResultPlace, after: number, previous: Measurement, lab: Lab): Lead | undefined {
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
    // A peak is earlier than the value before it, unless a word such as "to" leads to it: "1.2 (peak 2.8)", but "1.2 to a peak of 2.8".
    isEarlier ||= hash === PEAK && !signed;
    signed ||= SERIES_SIGNS.has(hash);
    isEarlier ||= EARLIER_SIGNS.has(hash) && hashes[at - 1] !== AND;
  }
  return undefined;
}

const RANGE_LABELS = valueWords("range label");
const NORMAL_LABELS = valueWords("normal label");
const COPULAS = valueWords("copula");
const ON = valueWords("score link");

/** The reference range after token `after` and any labels. In a field of its own, it needs no label. */
export function readReference({ tokens, limit, dates }: ResultPlace, after: number, lab: Lab, isOwnField = false) {
  const { hashes, flags } = tokens;
  let at = after + 1;
  while (at < limit && at < after + 6 && RANGE_LABELS.has(hashes[at])) at++;
  const isLabelled = isOwnField || at > after + 1;
  if (hashes[at - 1] === COMMA || !(isLabelled || flags[at] & (WIDE_GAP | SPACED))) return undefined;
  const isOfNormal = isOwnField || hashes.subarray(after + 1, at).some((hash) => NORMAL_LABELS.has(hash));
  const range = readValue(tokens, at, limit, { expected: isOfNormal ? "limit" : "result" });
  if (!range || range.low === range.high) return undefined;
  const isWorded = flags[at] & WORD;
  if (!range.comparator) return isWorded ? undefined : range;
  // "Normal over 2 years", "over 3 visits" and "up to 2019" say for how long.
  if (range.unit !== undefined && !findUnit(lab, range.unit)) return undefined;
  if (!isWorded) return isLabelled || flags[at] & WIDE_GAP ? range : undefined;
  const next = range.lastToken + 1;
  const isCount = range.unit === undefined && next < limit && flags[next] & WORD;
  const isDate = dates.some(({ firstToken }) => firstToken > at && firstToken < next);
  return isOfNormal && !isCount && !isDate ? range : undefined;
}

/** A value takes its row's unit unless it has its own. The "L" of "85 L" is then a flag, and no litre. */
function inRowUnit({ tokens, unit }: ResultPlace, value: WrittenValue, lab: Lab): WrittenValue {
  if (value.unit === undefined) return { ...value, unit };
  const isFlag =
    FLAGS.has(tokens.hashes[value.lastToken]) && tokens.flags[value.lastToken] & SPACED && !findUnit(lab, value.unit);
  return isFlag ? { ...value, unit, lastToken: value.lastToken - 1 } : value;
}

/** What follows a value: its flag ("H", "(low)") and the reference range. */
function readRemarks(place: ResultPlace, value: WrittenValue, lab: Lab) {
  const { tokens, limit } = place;
  const { hashes, flags } = tokens;
  let lastToken = value.lastToken;
  const bracketed = hashes[lastToken + 1] === OPEN_BRACKET && hashes[lastToken + 3] === CLOSE_BRACKET;
  const flagToken = lastToken + (bracketed ? 2 : 1);
  const flag =
    flagToken < limit && !(flags[flagToken + 1] & WORD && hashes[flagToken + 2] !== SLASH)
      ? FLAGS.get(hashes[flagToken])
      : undefined;
  if (flag && flag !== "normal") lastToken = flagToken + (bracketed ? 1 : 0);
  const reference = readReference(place, lastToken, lab);
  const isRowUnit = !place.unit || value.unit === place.unit;
  return {
    flag,
    reference: reference ?? (isRowUnit ? place.reference : undefined),
    lastToken: reference?.lastToken ?? lastToken,
  };
}

/** What the note says of a result in words: "elevated creatinine", "creatinine was normal". */
function readWording({ tokens, sentence }: ResultPlace, mention: Mention, flagAfter: number): Measurement | undefined {
  const { hashes, starts, ends } = tokens;
  let before = mention.firstToken - 1;
  const earliest = Math.max(sentence.firstToken, mention.firstToken - 3);
  while (before > earliest && LINKS.has(hashes[before]) && !FLAGS.has(hashes[before])) before--;
  // In "BUN 40 high creatinine 1.0" the word is the last test's.
  const isTaken = tokens.flags[before - 1] & NUMBER || COPULAS.has(hashes[before - 1]);
  const isWord = (at: number) => at >= sentence.firstToken && ends[at] - starts[at] > 1 && FLAGS.has(hashes[at]);
  if (isWord(flagAfter)) return { start: mention.start, end: ends[flagAfter], flag: FLAGS.get(hashes[flagAfter]) };
  return isWord(before) && !isTaken
    ? { start: starts[before], end: mention.end, flag: FLAGS.get(hashes[before]) }
    : undefined;
}

/** "29/30 on the MMSE". */
function readScoreBefore(tokens: Tokens, sentence: Sentence, test: Mention, lab: Lab): Measurement | undefined {
  let last = test.firstToken - 1;
  while (last > sentence.firstToken && ON.has(tokens.hashes[last])) last--;
  const at = last - (tokens.hashes[last - 1] === SLASH ? 2 : 3);
  const score = at >= sentence.firstToken && last < test.firstToken - 1 && readScore(tokens, at, lab);
  return score ? toMeasurement(lab, score, { start: tokens.starts[at], end: test.end }) : undefined;
}

/** Orders a series of values in time, so that the last is the newest, and gives a table's values their columns' dates. */
function arrange(results: Measurement[], earlier: Measurement[], columns: readonly FoundDate[]): Measurement[] {
  const reference = results.at(-1)?.reference;
  for (const [position, result] of results.entries()) {
    result.reference ??= reference;
    if (columns.length === 0) continue;
    // A row with an empty cell could belong to any of the columns.
    const own = results.length === columns.length ? [columns[position]] : columns;
    result.date = { start: own[0].start, end: own[0].end, ...covering(own[0], own[own.length - 1]) };
  }
  return [...earlier, ...results.filter((result) => !earlier.includes(result))];
}

/** The results written after a test's name, oldest first. */
export function readResults(place: ResultPlace, mention: Mention, lab: Lab): Measurement[] {
  const { tokens, sentence, dates, columns } = place;
  const first = findFirst(place, mention, lab);
  const wording = readWording(place, mention, first.flagToken);
  const results: Measurement[] = [];
  const earlier: Measurement[] = [];
  for (let lead = first.lead; lead; ) {
    const { at } = lead;
    const value = place.unit ? inRowUnit(place, lead.value, lab) : lead.value;
    const remarks = readRemarks(place, value, lab);
    const span = { start: mention.start, end: tokens.ends[value.lastToken] };
    const result = toMeasurement(lab, value, span, remarks.reference);
    if (!result) break;
    const isFirst = results.length === 0;
    result.flag = remarks.flag ?? (isFirst ? wording?.flag : undefined);
    result.goal = lead.goal || undefined;
    const firstToken = isFirst ? mention.firstToken : at;
    const nearest = dateOfEvent(tokens, sentence, { firstToken, lastToken: value.lastToken }, dates);
    const isAnothers =
      nearest && (nearest.firstToken > at ? hasNumberBetween(tokens, remarks.lastToken, nearest.firstToken) : !isFirst);
    result.date = lead.date ?? (isAnothers ? undefined : nearest);
    if (lead.isEarlier) earlier.push(result);
    results.push(result);
    lead = findNext(place, remarks.lastToken, result, lab);
  }
  if (results.length > 0) return arrange(results, earlier, columns);
  const score = readScoreBefore(tokens, sentence, mention, lab);
  if (score) return [score];
  const isGoal = mention.hypothetical || isGoalBefore(tokens, sentence, mention);
  return wording && !isGoal ? [{ ...wording, date: mention.date }] : [];
}

function hasNumberBetween({ flags }: Tokens, after: number, before: number): boolean {
  return flags.subarray(after + 1, before).some((flag) => flag & NUMBER);
}
