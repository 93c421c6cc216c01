import { loadWordLists, unitsIn } from "./load-phrase-table.js";
import { HashMap } from "./phrase-table.js";
import { hashOf } from "./tokenize.js";

export const DATE_WORDS = loadWordLists("date-words.tsv");

/** From the token hash of a month's name, or its short form, to its number. */
export const MONTHS = DATE_WORDS.map("month", Number);

/** A calendar day, counted from 1970-01-01. */
export type Day = number;

/** The days on which something may have happened, both inclusive: "March 2091" is 31 days wide. */
export interface DayRange {
  earliest: Day;
  latest: Day;
}

/** The days from the start of one range to the end of the other. */
export const covering = (a: DayRange, b: DayRange): DayRange => ({
  earliest: Math.min(a.earliest, b.earliest),
  latest: Math.max(a.latest, b.latest),
});

const MS_PER_DAY = 86_400_000;

/** Months count from 1. A month or day past its end rolls over, as in `Date`. */
export function dayOf(year: number, month: number, dayOfMonth: number): Day {
  return Date.UTC(year, month - 1, dayOfMonth) / MS_PER_DAY;
}

export function calendarDate(day: Day): { year: number; month: number; dayOfMonth: number } {
  const date = new Date(day * MS_PER_DAY);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, dayOfMonth: date.getUTCDate() };
}

export function dayFromIso(date: string): Day {
  return Date.parse(date) / MS_PER_DAY;
}

export function isoFromDay(day: Day): string {
  return new Date(day * MS_PER_DAY).toISOString().slice(0, 10);
}

/** The date on the user's wall, which for some hours of each day is not UTC's. */
export function today(): string {
  const now = new Date();
  return isoFromDay(dayOf(now.getFullYear(), now.getMonth() + 1, now.getDate()));
}

export type TimeUnit = "hour" | "day" | "week" | "month" | "year";

export interface Duration {
  amount: number;
  unit: TimeUnit;
}

const BY_UCUM_CODE: Record<string, TimeUnit> = { h: "hour", d: "day", wk: "week", mo: "month", a: "year" };

/** By the token hash of each spelling. */
export const TIME_UNITS = new HashMap<TimeUnit>();
for (const [word, { code }] of unitsIn("dates"))
  if (code in BY_UCUM_CODE) TIME_UNITS.set(hashOf(word), BY_UCUM_CODE[code]);

export const DAYS_IN: Record<TimeUnit, number> = { hour: 1 / 24, day: 1, week: 7, month: 30.44, year: 365.25 };

/** Whole months and years go by the calendar: six months before 31 August is the last day of February. */
export function daysBefore(day: Day, { amount, unit }: Duration): Day {
  if ((unit !== "month" && unit !== "year") || !Number.isInteger(amount)) {
    return day - Math.round(amount * DAYS_IN[unit]);
  }
  const { year, month, dayOfMonth } = calendarDate(day);
  const earlier = month - (unit === "year" ? 12 * amount : amount);
  return Math.min(dayOf(year, earlier, dayOfMonth), dayOf(year, earlier + 1, 0));
}
