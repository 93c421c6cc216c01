import { findUnit, type Lab } from "../../ontology/labs.js";
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, SLASH } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import { dateOfEvent } from "./date-of-event.js";
import type { FoundDate } from "./find-dates.js";
import { findFirst, findNext, isGoalBefore, type ResultPlace } from "./find-values.js";
import { readScore, readValue, type WrittenValue } from "./read-value.js";
import { toMeasurement } from "./to-measurement.js";
import { FLAGS, LINKS, valueWords } from "./value-words.js";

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
  while (
    before > sentence.firstToken &&
    before > mention.firstToken - 3 &&
    LINKS.has(hashes[before]) &&
    !FLAGS.has(hashes[before])
  )
    before--;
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
function arrange(
  results: Measurement[],
  earlier: readonly Measurement[],
  columns: readonly FoundDate[],
): Measurement[] {
  const reference = results.at(-1)?.reference;
  for (const [position, result] of results.entries()) {
    result.reference ??= reference;
    if (columns.length === 0) continue;
    // A row with an empty cell could belong to any of the columns.
    const [first, last] =
      results.length === columns.length
        ? [columns[position], columns[position]]
        : [columns[0], columns[columns.length - 1]];
    const { start, end } = first;
    result.date = {
      start,
      end,
      earliest: Math.min(first.earliest, last.earliest),
      latest: Math.max(first.latest, last.latest),
    };
  }
  if (earlier.length === 0) return results;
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
    const result = toMeasurement(
      lab,
      value,
      { start: mention.start, end: tokens.ends[value.lastToken] },
      remarks.reference,
    );
    if (!result) break;
    const isFirst = results.length === 0;
    result.flag = remarks.flag ?? (isFirst ? wording?.flag : undefined);
    result.goal = lead.goal || undefined;
    const nearest = dateOfEvent(
      tokens,
      sentence,
      { firstToken: isFirst ? mention.firstToken : at, lastToken: value.lastToken },
      dates,
    );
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
