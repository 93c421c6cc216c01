import { dayOf, isoFromDay } from "../../text/day.js";
import type { DateBounds } from "../note.js";

/** The days of an ISO date that may stop at its year or month. A time is ignored, and no time zone is applied. */
export function dateBounds(written: string): DateBounds | undefined {
  const parts = /^([12]\d{3})(?:-(\d\d?)(?:-(\d\d?)(?:[T ].*)?)?)?$/.exec(written);
  if (!parts) return undefined;
  const [year, month, day] = parts.slice(1).map((part) => (part === undefined ? undefined : Number(part)));
  const first = dayOf(year ?? 0, month ?? 1, day ?? 1);
  const afterMonth = dayOf(year ?? 0, (month ?? 12) + 1, 1);
  if (month === 0 || day === 0 || (month ?? 1) > 12 || first >= afterMonth) return undefined;
  return { earliest: isoFromDay(first), latest: isoFromDay(day ? first : afterMonth - 1) };
}
