import type { Note } from "../../../input/note.js";
import { findAge } from "../../../mapper/values/find-demographics.js";
import type { WrittenValue } from "../../../mapper/values/read-value.js";
import { DAYS_IN, type DayRange, TIME_UNITS } from "../../../text/day.js";
import type { Span } from "../../../text/span.js";
import { hashOf } from "../../../text/tokenize.js";
import type { Interval } from "../../screening/interval.js";
import { intervalOf } from "../../screening/rules/judge-value.js";
import {
  compareIntervals,
  INFERENCE_CUES,
  type IsEvent,
  type Judgement,
  labelOf,
  type Piece,
  type Premise,
} from "./premise.js";

interface Dated extends DayRange {
  /** Only dates that count from the same point can be compared. */
  origin: "calendar" | "record" | undefined;
  spans: Span[];
}

const FROM_RECORD = new RegExp(`\\b${INFERENCE_CUES.anyOf("from record")}\\b`, "i");

/** In an undated note, "3 weeks ago" has no place in the calendar, and "March 5" has no year. */
function originOf({ text, date }: Note, { start, end }: Span): Dated["origin"] {
  const written = text.slice(start, end);
  if (date || /\d{4}|\d\/\d+\/\d/.test(written)) return "calendar";
  return FROM_RECORD.test(written) ? "record" : undefined;
}

/** Whether each time of the first event lies before each of the second. */
function judgeDates(firsts: Dated[], seconds: Dated[]): Judgement[] {
  return firsts.flatMap((first) =>
    seconds.map((second) => {
      const isBefore = first.latest < second.earliest;
      const isOrdered = first.origin && first.origin === second.origin && (isBefore || second.latest < first.earliest);
      return { label: isOrdered ? labelOf(isBefore) : undefined, spans: [...first.spans, ...second.spans] };
    }),
  );
}

/** The same, where the premise puts the two in order in so many words. */
function judgeStatedOrder(pieces: Piece[], isFirst: IsEvent, isSecond: IsEvent): Judgement[] {
  return pieces.flatMap(({ role }, at) => {
    const [left, right] = [pieces[at - 1], pieces[at + 1]];
    if ((role !== "before" && role !== "after") || left?.mention?.sentence !== right?.mention?.sentence) return [];
    const isForward = isFirst(left) && isSecond(right);
    if (isForward === (isSecond(left) && isFirst(right))) return [];
    return { label: labelOf(isForward === (role === "before")), spans: [{ start: left.start, end: right.end }] };
  });
}

/** A date after one of these is a limit of the time, and not the time. */
const BOUNDING = new RegExp(`\\b${INFERENCE_CUES.anyOf("limit")}\\s+$`, "i");

function datesOf(note: Note, events: Piece[]): Dated[] {
  return events.flatMap(({ mention, start, end }) => {
    const date = mention?.date;
    if (!date) return [];
    const isBound = BOUNDING.test(note.text.slice(Math.max(0, date.start - 12), date.start));
    return { ...date, origin: isBound ? undefined : originOf(note, date), spans: [{ start, end }, date] };
  });
}

/** Whether the first of two claimed events or dates came before the second. */
export function judgeOrder(premise: Premise, hypothesis: Note, claimed: Piece[]): Judgement[] {
  const pieces = premise.pieces();
  const [isFirst, isSecond] = claimed.map(premise.isEvent);
  const stated = judgeStatedOrder(pieces, isFirst, isSecond);
  if (stated.length > 0) return stated;
  const [firsts, seconds] = claimed.map((piece) =>
    piece.date
      ? [{ ...piece.date, origin: originOf(hypothesis, piece), spans: [] }]
      : datesOf(premise.note, pieces.filter(premise.isEvent(piece))),
  );
  return judgeDates(firsts, seconds);
}

/** Twelve months are exactly a year. */
function inYears({ low, high, exclusive, unit = "" }: WrittenValue): Interval | undefined {
  const name = TIME_UNITS.get(hashOf(unit));
  if (!name) return undefined;
  const years = name === "month" ? 1 / 12 : DAYS_IN[name] / DAYS_IN.year;
  const [from, to] = [low, high].map((end) => Number((end * years).toPrecision(9)));
  return intervalOf({ low: from, high: to, exclusive });
}

export function judgeDuration(premise: Premise, named: Piece, value: WrittenValue): Judgement[] {
  const [pieces, isEvent, claimed] = [premise.pieces(), premise.isEvent(named), inYears(value)];
  return pieces.flatMap((event, at) => {
    const [link, length] = pieces.slice(at + 1, at + 3);
    const stated = link?.role === "lasting" && length?.value && isEvent(event) && inYears(length.value);
    if (!stated || !claimed) return [];
    return { label: compareIntervals(stated, claimed), spans: [{ start: event.start, end: length.end }] };
  });
}

export function judgeAge(text: string, value: WrittenValue): Judgement[] {
  const [age, claimed] = [findAge(text), inYears({ ...value, unit: value.unit ?? "years" })];
  if (!age || !claimed) return [];
  const years = Number(age.years.toPrecision(9));
  return [{ label: compareIntervals(intervalOf({ low: years, high: years }), claimed), spans: [age] }];
}
