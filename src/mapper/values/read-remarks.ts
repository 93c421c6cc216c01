// What a note says about a result, beside its number.

import { findUnit, type Lab } from "../../ontology/labs.js";
import { CLOSE_BRACKET, COMMA, GREATER, OPEN_BRACKET, PERIOD, SEMICOLON, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import { readOwnValue, readScore, readValue, type WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { COPULAS, FLAGS, LINKS, valueTable, valueWords } from "./value-words.js";

const RANGE_LABELS = valueWords("range label");
const NORMAL_LABELS = valueWords("normal label");
const ON = valueWords("score link");
const UPPER_LIMITS = valueTable("upper limit");
/** "On 2 L" is a flow of oxygen. */
const ON_FLOW = hashOf("on");

const LEADERS = wordSet(". _ - · …");

/** The last token of the dots or dashes that lead the eye across a report: "Hemoglobin ...... 8.2". */
export function leaderEnd({ tokens: { hashes, flags }, limit }: ResultPlace, at: number): number | undefined {
  const mark = hashes[at];
  if (!LEADERS.has(mark)) return undefined;
  let last = at;
  // The last hyphen of "T-score ---- -2.5" is a sign.
  while (last + 1 < limit && hashes[last + 1] === mark && (mark === PERIOD || !(flags[last + 1] & SPACED))) last++;
  return last >= at + 2 ? last : undefined;
}

/** Whether a sign leads to the next value, as in "7.2 > 9.0" . In "eGFR 30 >60" it starts the normal range. */
function isArrow({ hashes, flags }: Tokens, at: number, { low }: WrittenValue, { normal }: Lab): boolean {
  if (hashes[at] !== GREATER || !(flags[at + 1] & NUMBER)) return false;
  return (flags[at + 1] & SPACED) !== 0 && !(normal && Math.abs(low - normal.low) <= normal.low / 50);
}

/** The reference range after token `after` and any labels. In a field of its own, it needs no label. */
export function readReference(place: ResultPlace, after: number, isOwnField = false) {
  const { tokens, limit, dates, lab } = place;
  const { hashes, flags } = tokens;
  let at = (leaderEnd(place, after + 1) ?? after) + 1;
  while (at < limit && at < after + 6 && RANGE_LABELS.has(hashes[at])) at++;
  const isLabelled = isOwnField || at > after + 1;
  const isOfNormal =
    isOwnField || (isLabelled && hashes.subarray(after + 1, at).some((hash) => NORMAL_LABELS.has(hash)));
  const isParted = hashes[at - 1] === COMMA || hashes[at - 1] === SEMICOLON;
  if ((isParted && !isOfNormal) || !(isLabelled || flags[at] & (WIDE_GAP | SPACED))) return undefined;
  const isWorded = flags[at] & WORD;
  if (isWorded && !isOfNormal) return undefined;
  const range = readValue(tokens, at, limit, { expected: isOfNormal ? "limit" : "result" });
  if (!range || range.low === range.high) return undefined;
  if (!range.comparator) return isWorded ? undefined : range;
  // "Normal over 2 years", "over 3 visits" and "up to 2019" say for how long.
  if (range.unit !== undefined && !findUnit(lab, range.unit)) return undefined;
  if (!isWorded) return isLabelled || flags[at] & WIDE_GAP || !isArrow(tokens, at, range, lab) ? range : undefined;
  const next = range.lastToken + 1;
  const isCount = range.unit === undefined && next < limit && flags[next] & WORD;
  const isDate = dates.some(({ firstToken }) => firstToken > at && firstToken < next);
  return isCount || isDate ? undefined : range;
}

/** A value takes its row's unit unless it has its own. The "L" of "85 L" or "85 (L)" is a flag, and no litre. */
export function inRowUnit({ tokens, unit, lab }: ResultPlace, value: WrittenValue): WrittenValue {
  if (value.unit === undefined) return unit ? { ...value, unit } : value;
  const isBracketed = tokens.hashes[value.lastToken] === CLOSE_BRACKET;
  const at = value.lastToken - Number(isBracketed);
  const isFlag = value.unit.toUpperCase() === "L" && FLAGS.has(tokens.hashes[at]) && !findUnit(lab, value.unit);
  return isFlag && tokens.hashes[at - 2] !== ON_FLOW
    ? { ...value, unit, lastToken: at - 1 - Number(isBracketed) }
    : value;
}

/** "(ULN 40)", "; the upper limit of normal is 390". */
function readUpperLimit({ tokens, limit }: ResultPlace, after: number): WrittenValue | undefined {
  for (let at = after + 1; at < Math.min(limit, after + 6) && !(tokens.flags[at] & NUMBER); at++) {
    let next = UPPER_LIMITS.longestAt(tokens, at, limit)?.lastToken;
    if (next === undefined) continue;
    while (LINKS.has(tokens.hashes[next + 1])) next++;
    const top = readValue(tokens, next + 1, limit);
    return top && { ...top, low: top.low === top.high ? -Infinity : top.low };
  }
  return undefined;
}

/** A value's last token, or that of the same in another unit: "80 kg (176 lb)". */
function restatedEnd({ tokens, limit, lab }: ResultPlace, { unit, lastToken }: WrittenValue): number {
  if (unit === undefined || tokens.hashes[lastToken + 1] !== OPEN_BRACKET) return lastToken;
  const other = readOwnValue(tokens, lastToken + 2, limit, lab) ?? readValue(tokens, lastToken + 2, limit);
  const isRestated = other?.unit && other.unit !== unit && findUnit(lab, other.unit) && other.low === other.high;
  return isRestated && tokens.hashes[other.lastToken + 1] === CLOSE_BRACKET ? other.lastToken + 1 : lastToken;
}

/** What follows a value: its flag ("H", "(low)") and the reference range. */
export function readRemarks(place: ResultPlace, value: WrittenValue) {
  const { tokens, limit } = place;
  const { hashes, flags } = tokens;
  let lastToken = restatedEnd(place, value);
  const bracketed = hashes[lastToken + 1] === OPEN_BRACKET && hashes[lastToken + 3] === CLOSE_BRACKET;
  const flagToken = lastToken + (bracketed ? 2 : 1);
  const flag =
    flagToken < limit && !(flags[flagToken + 1] & WORD && hashes[flagToken + 2] !== SLASH)
      ? FLAGS.get(hashes[flagToken])
      : undefined;
  if (flag && flag !== "normal") lastToken = flagToken + (bracketed ? 1 : 0);
  const reference = place.group ? undefined : (readReference(place, lastToken) ?? readUpperLimit(place, lastToken));
  const isRowUnit = !place.unit || value.unit === place.unit;
  return {
    flag,
    reference: reference ?? (isRowUnit ? place.reference : undefined),
    lastToken: reference?.lastToken ?? lastToken,
  };
}

/** What the note says of a result in words: "elevated creatinine", "creatinine was normal". */
export function readWording(
  { tokens, sentence }: ResultPlace,
  mention: Mention,
  flagAfter: number,
): Measurement | undefined {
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
export function readScoreBefore({ tokens, sentence, lab }: ResultPlace, test: Mention): Measurement | undefined {
  let last = test.firstToken - 1;
  while (last > sentence.firstToken && ON.has(tokens.hashes[last])) last--;
  const at = last - (tokens.hashes[last - 1] === SLASH ? 2 : 3);
  const score = at >= sentence.firstToken && last < test.firstToken - 1 && readScore(tokens, at, lab);
  return score ? toMeasurement(lab, score, { start: tokens.starts[at], end: test.end }) : undefined;
}
