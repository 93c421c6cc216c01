import type { DayRange } from "../../../text/day.js";
import { type Duration, daysBefore } from "../../../text/day.js";
import type { Chart, Sighting } from "../chart.js";
import type { Answer } from "../verdict.js";

/** A statement older than this no longer shows what is current. */
export const STALE_AFTER: Duration = { amount: 1, unit: "year" };

const JUST_RESOLVED_DAYS = 30;

/** When the thing mentioned held: on its own date, at some unknown time before the note, or as the note was written. */
export function timeOf({ mention, source }: Sighting): DayRange {
  if (mention.date) return mention.date;
  // Outside a history, "DKA, resolved" is of this stay.
  if (mention.status === "resolved" && !mention.historical)
    return { ...source.written, earliest: source.written.earliest - JUST_RESOLVED_DAYS };
  const isPast = mention.historical || mention.status === "stopped" || mention.status === "resolved";
  return isPast ? { earliest: Number.NEGATIVE_INFINITY, latest: source.written.latest } : source.written;
}

export function isWithin(time: DayRange, window: Duration, { now }: Chart): Answer {
  const start = daysBefore(now, window);
  if (time.latest < start) return "not met";
  return time.earliest >= start ? "met" : "unknown";
}

export function describeWindow({ amount, unit }: Duration): string {
  return amount === 1 ? `the last ${unit}` : `the last ${amount} ${unit}s`;
}

/** The items that may be the newest: all but those that another surely follows. */
export function newest<Item>(items: readonly Item[], time: (item: Item) => DayRange): Item[] {
  const floor = items.reduce((latest, item) => Math.max(latest, time(item).earliest), Number.NEGATIVE_INFINITY);
  return items.filter((item) => time(item).latest >= floor);
}

export const writtenAt = ({ source }: Sighting): DayRange => source.written;
