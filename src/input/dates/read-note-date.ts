import { placeInFile, RefusedError } from "../../platform/errors.js";
import { dayOf, isoFromDay, MONTHS } from "../../text/day.js";
import { hashOf } from "../../text/tokenize.js";
import type { DateBounds, RowPlace } from "../note.js";
import { DATE_ORDERS, type DateOrder } from "../note-options.js";

/** A written date as YYYY-MM-DD: one string where its form leaves no doubt, else one for each order that fits. */
export type DateReadings = string | Partial<Record<DateOrder, string>>;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const END = String.raw`(?=$|[T\s,;:)]|\.(?!\d))`;
const YEAR_FIRST = new RegExp(
  String.raw`^(\d{4})[-/. ]\s*(\d\d?|[a-z]{3,9})[-/. ]\s*(\d\d?)(?:${END}|Z|[+-]\d\d:)`,
  "i",
);
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:$|[T ]|\d{4})/;
const YEAR = String.raw`'?(\d{4}|\d\d(?!:))${END}`;
const NUMBERS = new RegExp(String.raw`^(\d\d?)([-/. ])\s*(\d\d?)\2\s*${YEAR}`);
const DAY_FIRST = new RegExp(String.raw`^(\d\d?)(?:st|nd|rd|th)?[-/. ]*(?:of )?([a-z]{3,9})[-/., ]*${YEAR}`, "i");
const MONTH_FIRST = new RegExp(String.raw`^([a-z]{3,9})[-/. ]*(\d\d?)(?:st|nd|rd|th)?[-/., ]+${YEAR}`, "i");
// Days since 1899-12-30, from 1982 on. Smaller numbers may as well count from 1960, as SAS and Stata do.
const SPREADSHEET_DAY = /^([3-9]\d{4})(?:[.,]\d+)?$/;
// As pandas writes dates in JSON, from late 2001 on. With a digit fewer it could be YYYYMMDDhhmm.
const EPOCH_MILLISECONDS = /^[1-9]\d{12}$/;

const LATEST_SHORT_YEAR = new Date().getFullYear() + 1;

function isoDate(writtenYear: string, writtenMonth: string, writtenDay: string): string | undefined {
  let year = Number(writtenYear);
  if (writtenYear.length === 2) year += year + 2000 <= LATEST_SHORT_YEAR ? 2000 : 1900;
  const month = Number(writtenMonth) || (MONTHS.get(hashOf(writtenMonth)) ?? Number.NaN);
  const day = dayOf(year, month, Number(writtenDay));
  const exists = month <= 12 && day >= dayOf(year, month, 1) && day < dayOf(year, month + 1, 1);
  return exists && year >= 1900 ? isoFromDay(day) : undefined;
}

/** Reads the whole date at the start of a cell or line. A time after it is ignored, and no time zone is applied. */
export function readNoteDate(written: string): DateReadings | undefined {
  const text = written.trim().slice(0, 64).replace(WEEKDAY, "");
  if (EPOCH_MILLISECONDS.test(text)) return new Date(Number(text)).toISOString().slice(0, 10);
  let parts = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (parts) return isoDate(parts[1], parts[2], parts[3]);
  parts = SPREADSHEET_DAY.exec(text);
  if (parts) return isoFromDay(dayOf(1899, 12, 30) + Number(parts[1]));
  parts = DAY_FIRST.exec(text);
  if (parts) return isoDate(parts[3], parts[2], parts[1]);
  parts = MONTH_FIRST.exec(text);
  if (parts) return isoDate(parts[3], parts[1], parts[2]);
  parts = NUMBERS.exec(text);
  if (!parts) return undefined;
  const [, first, , second, third] = parts;
  const readings = {
    mdy: isoDate(third, first, second),
    dmy: isoDate(third, second, first),
    ymd: first.length === 2 && third.length === 2 ? isoDate(first, second, third) : undefined,
  };
  return DATE_ORDERS.some((order) => readings[order]) ? readings : undefined;
}

export type ColumnDate = { date: string } | { fault: "unreadable" | "ambiguous" | "mixed" };

const ORDER_HINT = "say which with `dateOrder` mdy, dmy or ymd";

export const DATE_FAULTS = {
  unreadable: "the date is not a whole calendar date that can be read; write it as YYYY-MM-DD, and not as a number",
  ambiguous: `the date can be read with day and month either way, and no other in the file settles it; ${ORDER_HINT}`,
  mixed: `the file has dates with the day first and dates with the month first; ${ORDER_HINT}`,
};

/** The dates of one file, which share one order of day and month. */
export class DateColumn {
  private orders: readonly DateOrder[];

  constructor(private readonly given?: DateOrder) {
    this.orders = given ? [given] : DATE_ORDERS;
  }

  /** Undefined until the dates have shown it. */
  get isDayFirst(): boolean | undefined {
    const [day, month] = [this.orders.includes("dmy"), this.orders.includes("mdy")];
    return day === month ? undefined : day;
  }

  /** Each date that is read rules out the orders that do not fit it, so an ambiguous one may be read again later. */
  read(written: string): ColumnDate {
    const readings = readNoteDate(written);
    if (typeof readings === "string") return { date: readings };
    if (!readings) return { fault: "unreadable" };
    // A two-digit year hardly ever comes first, unless hyphens mark the date as shortened ISO.
    const mayStartWithYear = this.given !== undefined || /^\s*\d\d-\d\d-/.test(written);
    const fitting = this.orders.filter((order) => readings[order] && (order !== "ymd" || mayStartWithYear));
    if (fitting.length === 0) return { fault: this.given || this.orders === DATE_ORDERS ? "unreadable" : "mixed" };
    this.orders = fitting;
    const [date, other] = new Set(fitting.map((order) => readings[order]));
    return date && !other ? { date } : { fault: "ambiguous" };
  }

  /** Reads a table's date, looking through all its rows if they must settle the order. Undefined if it is no date. */
  async settle(
    written: string,
    { file, line }: RowPlace,
    readRows: () => AsyncIterable<{ values: { date?: string } }>,
  ): Promise<string | undefined> {
    let reading = this.read(written);
    if ("fault" in reading && reading.fault === "ambiguous") {
      for await (const other of readRows()) {
        this.read(other.values.date ?? "");
        reading = this.read(written);
        if ("date" in reading) break;
      }
    }
    if ("date" in reading) return reading.date;
    if (reading.fault === "unreadable") return undefined;
    throw new RefusedError(`${placeInFile(file, line)}: ${DATE_FAULTS[reading.fault]}`);
  }
}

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
