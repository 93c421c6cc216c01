import type { Answer } from "./verdict.js";

/** An open end leaves out its own value. A missing end is infinite. */
export interface Interval {
  low: number;
  high: number;
  lowOpen: boolean;
  highOpen: boolean;
}

const endsBefore = (a: Interval, b: Interval) => a.high < b.low || (a.high === b.low && (a.highOpen || b.lowOpen));

/** `met` if all of `value` lies in `range`, `not met` if none does. */
export function liesIn(value: Interval, range: Interval): Answer {
  if (endsBefore(value, range) || endsBefore(range, value)) return "not met";
  const startsInside = value.low > range.low || (value.low === range.low && (value.lowOpen || !range.lowOpen));
  const endsInside = value.high < range.high || (value.high === range.high && (value.highOpen || !range.highOpen));
  return startsInside && endsInside ? "met" : "unknown";
}

export function describeInterval({ low, high, lowOpen, highOpen }: Interval): string {
  if (low === high) return String(low);
  const from = Number.isFinite(low) && `${lowOpen ? "above" : "at least"} ${low}`;
  const to = Number.isFinite(high) && `${highOpen ? "below" : "at most"} ${high}`;
  return from && to && !lowOpen && !highOpen ? `${low} to ${high}` : [from, to].filter(Boolean).join(" and ");
}
