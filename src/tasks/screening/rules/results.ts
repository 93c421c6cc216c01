import type { DayRange, Duration } from "../../../text/day.js";
import { newest, type Reading } from "../../../timeline/event.js";
import { type Chart, describeWindow, isWithin } from "../chart.js";
import type { Answer } from "../verdict.js";
import { hasValue } from "./judge-value.js";
import { type Outcome, outcome } from "./outcome.js";

/** A reading as a rule has judged it. */
export interface Result extends Reading {
  answer: Answer;
  reason: string;
}

export function fromResults(answer: Answer, results: readonly Result[], reason?: string): Outcome {
  const evidence = results.flatMap((result) => result.evidence);
  return outcome(answer, reason ?? results[results.length - 1].reason, evidence);
}

export const latestOf = <Item extends Reading>(items: readonly Item[]): Item[] => newest(items, ({ time }) => time);

/** A baseline or a former value is of some day before its note. */
export function timeOf({ time, measurement: { timing, date } }: Reading): DayRange {
  return !date && (timing === "past" || timing === "baseline") ? { earliest: -Infinity, latest: time.latest } : time;
}

/** How long before its note a value "on admission" may have been taken. */
const LONGEST_STAY_DAYS = 14;

/** Whether a note's own words put `other` after `reading`. */
function isFollowedBy(reading: Reading, other: Reading, isWrittenLater: boolean): boolean {
  const [own, theirs] = [reading.measurement, other.measurement];
  if (reading.event.source !== other.event.source || other.time.latest < reading.time.earliest) return false;
  // Of one series ("1.2, now 1.8"), only the last can be the latest.
  if (reading.event === other.event && !(own.unordered && theirs.unordered)) return isWrittenLater;
  if (theirs.flag && !hasValue(theirs)) return false;
  if (own.timing === "past") return theirs.timing !== "past";
  if (theirs.timing && theirs.timing !== "current") return own.timing === "baseline" && theirs.timing === "initial";
  if (own.timing === "baseline") return true;
  if (own.timing === "initial") return isWrittenLater || theirs.timing === "current";
  return !own.timing && theirs.timing === "current" && isWrittenLater;
}

/** Past this many, comparing each with each would be slow, and all must agree. */
const MOST_COMPARED = 200;

/** The readings that may be the latest, by their dates and by what their notes say of their order. */
export function mayBeLatest<Item extends Reading>(items: readonly Item[]): Item[] {
  const candidates = newest(items, ({ time, measurement: { timing, date } }) =>
    timing === "initial" && !date ? { ...time, earliest: time.earliest - LONGEST_STAY_DAYS } : time,
  );
  if (candidates.length > MOST_COMPARED) return candidates;
  const left = candidates.filter(
    (item, at) => !candidates.some((other, then) => at !== then && isFollowedBy(item, other, then > at)),
  );
  return left.length > 0 ? left : candidates;
}

/** The results that may lie in the window. One that is not surely in it decides nothing. */
export function inWindow(chart: Chart, results: Result[], name: string, within: Duration | undefined): Result[] {
  if (!within) return results;
  const reason = `${name} has no value dated within ${describeWindow(within)}`;
  const doubt = (result: Result): Result => ({ ...result, answer: "unknown", reason });
  const kept = results.flatMap((result) => {
    const timing = isWithin(result.time, within, chart);
    if (timing === "not met") return [];
    return timing === "met" ? result : doubt(result);
  });
  return kept.length > 0 ? kept : latestOf(results).map(doubt);
}
