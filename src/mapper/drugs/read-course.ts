// When a course of a drug ends, where its item says.
import { DAYS_IN, type Day, TIME_UNITS } from "../../text/day.js";
import { HYPHEN } from "../../text/marks.js";
import { readCalendarDate } from "../../text/read-date.js";
import { readNumber } from "../../text/read-number.js";
import type { Tokens } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { anchorOf } from "../values/find-dates.js";
import { findPhrase, says } from "./drug-words.js";
import { clauseStart, isInDrugList, itemOf, ownWordsEnd } from "./item.js";

/** A dose pack, a burst or "a short course" is over within this. */
const SHORT_COURSE_DAYS = 14;

/** The days of "7 days", "a week" or "10-day" at a token. */
function readLength(tokens: Tokens, at: number): { days: number; lastToken: number } | undefined {
  const amount = says(tokens, "a", at) ? { value: 1, lastToken: at } : readNumber(tokens, at);
  if (!amount) return undefined;
  let next = amount.lastToken + 1;
  // Of "7 to 10 days" the longer is meant.
  const upper = says(tokens, "up to", next) ? readNumber(tokens, next + 1) : undefined;
  if (upper) next = upper.lastToken + 1;
  if (tokens.hashes[next] === HYPHEN || says(tokens, "more", next)) next++;
  const unit = TIME_UNITS.get(tokens.hashes[next]);
  return unit && { days: (upper ?? amount).value * DAYS_IN[unit], lastToken: next };
}

/** The days that the words from `first` to `last` give a course, with the steps of a taper added up. */
export function daysStated(tokens: Tokens, first: number, last: number): number {
  let days = 0;
  for (let at = first; at <= last; at++) {
    const lead = findPhrase(tokens, "for", at);
    const length = readLength(tokens, lead ? lead.lastToken + 1 : at);
    if (!length || !(lead || says(tokens, "course", length.lastToken + 1))) continue;
    days += length.days;
    at = length.lastToken;
  }
  return days;
}

export interface StatedCourse {
  /** How long it lasts, where that is said. */
  days?: number;
  isLongTerm: boolean;
  isTapered: boolean;
}

export function readCourse(mention: Mention, tagged: TaggedNote): StatedCourse {
  const { tokens } = tagged;
  const { first, entryLast } = itemOf(mention, tagged);
  const has = (list: string) => says(tokens, list, first, entryLast);
  const last = ownWordsEnd(mention, tagged, entryLast);
  // "Has been on it for 3 months" and "for 5 days, then 5 mg daily" set no end.
  const step = findPhrase(tokens, "next step", mention.lastToken + 1, last);
  const goesOn = step && readNumber(tokens, step.lastToken + 1) && daysStated(tokens, step.lastToken, last) === 0;
  const isOpen =
    goesOn || has("goes on after") || says(tokens, "so far", clauseStart(mention, tagged), mention.firstToken);
  const stated = isOpen ? 0 : daysStated(tokens, first, last);
  const days = stated || (has("short course") ? SHORT_COURSE_DAYS : undefined);
  return { days, isLongTerm: has("long term"), isTapered: has("taper") };
}

/** The end date of a list's entry: after "End:", or the second of two dates that stand side by side. It is the earliest that the words allow. */
export function readEndDate(mention: Mention, tagged: TaggedNote): Day | undefined {
  const { tokens, note } = tagged;
  const { entryLast } = itemOf(mention, tagged);
  const anchor = anchorOf(note);
  for (let at = mention.lastToken + 1; at <= entryLast; at++) {
    const label = findPhrase(tokens, "ends on", at);
    const start = !label && isInDrugList(mention, tagged) ? readCalendarDate(tokens, at, anchor) : undefined;
    const before = label ?? start;
    const end = before && readCalendarDate(tokens, before.lastToken + 1, anchor, true);
    if (end && (!start || start.earliest <= end.latest)) return end.earliest;
    if (start) at = start.lastToken;
  }
  return undefined;
}
