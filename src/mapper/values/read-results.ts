import { covering, type DayRange } from "../../text/day.js";
import { COLON, COMMA } from "../../text/marks.js";
import { NUMBER, type Tokens, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import { dateOfEvent, type FoundDate } from "./find-dates.js";
import {
  findBrokenPair,
  findOvertaken,
  findSpoiled,
  isPressure,
  isSpoiledBefore,
  readUnstated,
} from "./find-doubts.js";
import { findFirstValue } from "./find-first-value.js";
import { findNextValue } from "./find-next-value.js";
import { findOtherReadings } from "./find-other-readings.js";
import { isProvoked } from "./is-provoked.js";
import { isGoalBefore, isThreshold } from "./is-target.js";
import { CHANGE_NOUNS, FROM, type Lead, OF } from "./read-at.js";
import { readRemarks, readScoreBefore, readWording } from "./read-remarks.js";
import { type Column, findColumns } from "./read-table.js";
import { timingAfter, timingBefore } from "./read-timing.js";
import { endOf, placeBelow, type ResultPlace, withRestOfRow } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { COPULAS, valueWords } from "./value-words.js";

/** Between a name that heads some lines and its first value. */
const MOST_LINES_OF_LABELS = 3;
const MOST_RESULTS = 40;
const REFERS_BACK = valueWords("refers back");
const FURTHEST_REFERENCE = 10;

/** A value with the sentence that it is in. */
type Placed = Lead & { place: ResultPlace };
type Read = Placed & { result: Measurement };

function hasNumberBetween({ flags }: Tokens, after: number, before: number): boolean {
  return flags.subarray(after + 1, before).some((flag) => flag & NUMBER);
}

/** The first value, which may stand under its name: "Hemoglobin\nDate Value\n3/8/91 9.2". */
function findFirstResult(start: ResultPlace, mention: Mention): { lead?: Placed; flagToken: number } {
  const { tokens, sentence } = start;
  // In "7 platelets, 23 plasma" each number is of the name after it.
  const isCounted =
    tokens.hashes[mention.lastToken + 1] === COMMA &&
    mention.firstToken > sentence.firstToken &&
    tokens.flags[mention.firstToken - 1] & NUMBER;
  if (isCounted) return { flagToken: -1 };
  let place: ResultPlace | undefined = start;
  let first = findFirstValue(place, mention.lastToken + 1, start.isImplied);
  const { flagToken } = first;
  // "A rise in creatinine of 0.5".
  if (first.lead && CHANGE_NOUNS.has(tokens.hashes[mention.firstToken - 2]) && tokens.hashes[first.lead.at - 1] === OF)
    return { flagToken };
  const isHeading =
    !start.isImplied && (mention.firstToken <= sentence.bodyToken + 1 || tokens.hashes[sentence.lastToken] === COLON);
  for (let lines = 0; isHeading && start.isAlone && first.ranOut && lines < MOST_LINES_OF_LABELS; lines++) {
    place = placeBelow(place);
    if (!place) return { flagToken };
    first = findFirstValue(place, place.sentence.firstToken, true);
    const next = (first.lead?.value.lastToken ?? 0) + 1;
    if (
      first.lead &&
      !first.lead.value.unit &&
      next < place.limit &&
      tokens.flags[next] & WORD &&
      tokens.ends[next] - tokens.starts[next] > 2
    )
      return { flagToken };
  }
  return { flagToken, lead: first.lead && { ...first.lead, place } };
}

/** The next value in the sentence, on the next dated line, or in a sentence that refers back: "Repeat was 4.1." */
function findNextResult(previous: Placed, after: number): Placed | undefined {
  const { place } = previous;
  const next = findNextValue(place, after, previous);
  if (next) return { ...next, place };
  const { tokens, limit } = place;
  if (!place.isAlone || limit !== endOf(place)) return undefined;
  const isDatedLine = previous.date && previous.date.lastToken < previous.at && tokens.flags[limit] & NUMBER;
  const refersBack = tokens.hashes.subarray(limit, limit + FURTHEST_REFERENCE).some((hash) => REFERS_BACK.has(hash));
  const below = isDatedLine || refersBack ? placeBelow(place) : undefined;
  if (!below) return undefined;
  const lead = isDatedLine ? findFirstValue(below, limit, true).lead : findNextValue(below, limit - 1, previous);
  return lead && (lead.date || !isDatedLine) ? { ...lead, place: below } : undefined;
}

/** Whether two values took the same conversion, as a creatinine of 1.2 and a dose of 40 would not. */
function isInSameUnit({ result, value }: Read, other: Read): boolean {
  const ratio = (result.low ?? 0) / value.low / ((other.result.low ?? 0) / other.value.low);
  return value.unit !== undefined || !Number.isFinite(ratio) || (ratio > 0.5 && ratio < 2);
}

/** A number straight after the name, which no unit makes plausible: "Sodium 14". */
function isGarbled({ place: { tokens, limit, sentence, lab }, at, value, isFar }: Placed): boolean {
  const isCount = value.lastToken + 1 < limit && tokens.flags[value.lastToken + 1] & WORD;
  const isBare = value.unit === undefined && tokens.flags[at] & NUMBER && !isCount;
  return (
    Boolean(isBare) && !isFar && lab.normal !== undefined && !lab.scale && !sentence.section.endsWith("medications")
  );
}

/** Gives a table's values their columns' dates. */
function placeInColumns(series: Read[]): void {
  const [{ place, at }] = series;
  const cells = series.filter(({ isCell }, position) => isCell || series[position + 1]?.isCell);
  const above: Column[] = place.columns.map((date) => ({ date }));
  // "Recent Labs" is a date as well, and may be all that the line above has.
  const found = cells.length > 0 ? findColumns(place, at) : [];
  const columns = found.length > 0 && (found.length === cells.length || above.length < 2) ? found : above;
  const dates = columns.flatMap(({ date }) => date ?? []);
  const row = cells.length > 0 ? cells : series.filter(({ date }) => !date);
  for (const [position, { result }] of row.entries()) {
    const own = row.length === columns.length ? columns[position] : undefined;
    if (cells.length > 0) Object.assign(result, { unordered: true, timing: own?.timing });
    // A row with an empty cell could belong to any of the columns.
    const days = own ? (own.date ? [own.date] : []) : dates;
    if (days.length > 0)
      result.date = {
        start: days[0].start,
        end: days[0].end,
        ...days.reduce<DayRange>(covering, covering(days[0], days[0])),
      };
  }
}

/** Orders a series in time, so that the last is the newest. */
function arrange(series: Read[]): Measurement[] {
  placeInColumns(series);
  const reference = series.findLast(({ result }) => result.reference)?.result.reference;
  let isAfterCurrent = false;
  for (const [position, read] of series.entries()) {
    const { result } = read;
    result.reference ??= reference;
    if (read.isBeside) result.unordered = series[position - 1].result.unordered = true;
    // With the note's own date, it would be taken for the later.
    if (result.unordered) result.date ??= series[position - 1]?.result.date;
    if (position > 0 && !read.isCell && !result.goal) {
      const isOld = result.timing !== undefined && result.timing !== "current" && isAfterCurrent;
      read.isEarlier =
        result.timing !== "current" &&
        (read.isEarlier || isOld || (result.timing === "initial" && !series[position - 1].result.timing));
    }
    isAfterCurrent ||= result.timing === "current";
  }
  const ordered = [...series.filter(({ isEarlier }) => isEarlier), ...series.filter(({ isEarlier }) => !isEarlier)];
  const results = ordered.map(({ result }) => result);
  // An undated value is no later than the one that follows it.
  for (let at = results.length - 2; at >= 0; at--)
    if (!results[at + 1].goal && !results[at].goal) results[at].date ??= results[at + 1].date;
  return results;
}

/** The date that a sentence gives to one value. One that lies beyond another number is that number's. */
function dateOfValue({ place, at, value }: Placed, firstToken: number, remarksEnd: number): FoundDate | undefined {
  const nearest = dateOfEvent(place.tokens, place.sentence, { firstToken, lastToken: value.lastToken }, place.dates);
  if (!nearest) return undefined;
  const isAnothers =
    nearest.firstToken > at ? hasNumberBetween(place.tokens, remarksEnd, nearest.firstToken) : firstToken === at;
  return isAnothers ? undefined : nearest;
}

/** Every value from `first` on, as written, and the last token that speaks of them. */
function readSeries(first: Placed, mention: Mention): { series: Read[]; end: number } {
  const { tokens, lab, isImplied, sentence } = first.place;
  const upTo = (lastToken: number) => ({ start: mention.start, end: tokens.ends[lastToken] });
  const series: Read[] = [];
  let end = mention.lastToken;
  for (let lead: Placed | undefined = first; lead && series.length < MOST_RESULTS; ) {
    const { at, place, value } = lead;
    const before = series.at(-1)?.result;
    const remarks = readRemarks(place, value);
    const isSpoiled = !before && isSpoiledBefore(place, mention);
    const spoiled = isSpoiled ? remarks.lastToken : findSpoiled(place, remarks.lastToken, true);
    const read = toMeasurement(lab, value, upTo(value.lastToken), remarks.reference ?? lead.reference);
    if (!read && (isImplied || !isGarbled(lead) || (before && lead.timing !== "current"))) break;
    const result: Measurement =
      read && spoiled === undefined ? Object.assign(read, { flag: remarks.flag }) : upTo(spoiled ?? value.lastToken);
    if (before && (lead.isFar || lead.isBeside) && !isInSameUnit({ ...lead, result }, series[0])) break;
    const timed = timingAfter(place, remarks.lastToken);
    // In a list of lines that each end in a date, the one before a value is the last line's.
    const leadDate: FoundDate | undefined = lead.date === before?.date ? undefined : lead.date;
    const isBesideName = !before && mention.firstToken >= sentence.firstToken;
    result.date = leadDate ?? dateOfValue(lead, isBesideName ? mention.firstToken : at, remarks.lastToken);
    result.timing = timed?.timing ?? lead.timing;
    result.goal = lead.goal || (before?.goal && lead.isBeside) || undefined;
    result.provoked = isProvoked(place, mention, at, remarks.lastToken) || undefined;
    end = spoiled ?? timed?.lastToken ?? remarks.lastToken;
    series.push({ ...lead, result });
    lead = findNextResult({ ...lead, date: result.date as FoundDate | undefined, timing: result.timing }, end);
  }
  return { series, end };
}

/** What stands for a result where no value follows the name: "29/30 on the MMSE", "platelets clumped", "elevated ALT". */
function readWithoutValue(place: ResultPlace, mention: Mention, wording: Measurement | undefined): Measurement[] {
  const score = readScoreBefore(place, mention);
  if (score) return [score];
  if (place.isImplied || isGoalBefore(place, mention)) return [];
  const spoiled = findSpoiled(place, mention.lastToken, false) ?? findBrokenPair(place, mention);
  if (place.group && (spoiled === undefined || !isPressure(place.lab))) return [];
  if (spoiled === undefined) {
    const said = wording ? { ...wording, date: mention.date } : readUnstated(place, mention);
    return said ? [said] : [];
  }
  const timing = timingAfter(place, spoiled)?.timing ?? timingBefore(place, mention);
  return [{ start: mention.start, end: place.tokens.ends[spoiled], date: mention.date, timing }];
}

/** The results written after a test's name, oldest first. */
export function readResults(start: ResultPlace, mention: Mention): Measurement[] {
  const place = withRestOfRow(start);
  const { tokens } = place;
  const { lead, flagToken } = findFirstResult(place, mention);
  const wording = readWording(place, mention, flagToken);
  if (lead) lead.timing ??= timingBefore(place, mention);
  const { series, end } = lead ? readSeries(lead, mention) : { series: [], end: 0 };
  if (series.length === 0) return readWithoutValue(place, mention, wording);

  const [first, last] = [series[0], series[series.length - 1]];
  const isRange = first.value.low < first.value.high && !first.value.comparator;
  // "Normal hemoglobin is 12 to 16."
  const isNorm =
    isRange && wording?.flag === "normal" && wording.start < mention.start && COPULAS.has(tokens.hashes[first.at - 1]);
  if (isNorm || isGoalBefore(place, mention) || isThreshold(first.place, mention, first.value))
    for (const { result, isBeside } of series) if (result === first.result || isBeside) result.goal = true;
  if (first.result.unit !== undefined || first.result.possible) first.result.flag ??= wording?.flag;
  // "Up 0.4 from 1.1" gives only the old value.
  if (first === last && tokens.hashes[last.at - 1] === FROM && !isRange) last.result.timing ??= "past";
  const results = arrange(series);
  const mayBeOver = !last.result.goal && !last.isEarlier && last.result.timing !== "current";
  const overtaken = mayBeOver ? findOvertaken(last.place, end, last.result) : undefined;
  if (overtaken !== undefined) Object.assign(last.result, { timing: "past", end: tokens.ends[overtaken] });
  const others = findOtherReadings(last.place, mention, last, last.result, end);
  if (others.length > 0) last.result.perhaps = others;
  return results;
}
