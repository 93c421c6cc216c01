import { dayOf, isoFromDay, MONTHS } from "../../text/day.js";
import { hashOf } from "../../text/tokenize.js";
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
