import {
  calendarDate,
  covering,
  DATE_WORDS,
  DAYS_IN,
  type Day,
  type DayRange,
  dayOf,
  daysBefore,
  MONTHS,
  TIME_UNITS,
} from "./day.js";
import { APOSTROPHE, COLON, COMMA, HYPHEN, PERIOD, SLASH } from "./marks.js";
import { PhraseTable } from "./phrase-table.js";
import { readNumber } from "./read-number.js";
import { CAPITALISED, hashOf, NUMBER, SPACED, type Tokens, tokenText, WORD } from "./tokenize.js";

export interface WrittenDate extends DayRange {
  lastToken: number;
}

/** What a date in prose is read against. */
export interface DateAnchor {
  /** The record's date. It supplies missing years and centuries. */
  today: Day;
  /** Whether 3/4/91 is in April. Undefined if nothing shows it. */
  isDayFirst(): boolean | undefined;
}

const OF = hashOf("of");
const MAY = hashOf("may");
const PLURAL = hashOf("s");
const ORDINALS = DATE_WORDS.set("ordinal");
const INTRODUCES_DATE = DATE_WORDS.set("before date");
const FOLLOWS_QUANTITY = DATE_WORDS.set("after quantity");
const FOLLOWS_FRACTION = DATE_WORDS.set("after fraction");
/** A year this far past the record's is taken for the century before. */
const YEARS_AHEAD = 2;
/** A date that lacks its year, and could be this near the record's, is taken to be so. */
const RECENT_DAYS = 15;

function integerAt(tokens: Tokens, at: number, mostDigits: number): number {
  const isShort = tokens.flags[at] & NUMBER && tokens.ends[at] - tokens.starts[at] <= mostDigits;
  const value = isShort ? Number(tokenText(tokens, at)) : Number.NaN;
  return Number.isInteger(value) ? value : -1;
}

/** A year of two or four digits, or -1. */
function yearAt(tokens: Tokens, at: number, { today }: DateAnchor): number {
  const digits = tokens.ends[at] - tokens.starts[at];
  const written = integerAt(tokens, at, 4);
  if (written < 0 || (digits !== 2 && digits !== 4) || FOLLOWS_QUANTITY.has(tokens.hashes[at + 1])) return -1;
  if (digits === 4) return written >= 1900 && written < 2300 ? written : -1;
  const latest = calendarDate(today).year + YEARS_AHEAD;
  return latest - ((latest - written) % 100);
}

/** With no day the whole month, and with no year its last occurrence up to the record's date. */
function range(
  year: number,
  month: number,
  day: number,
  lastToken: number,
  anchor: DateAnchor,
): WrittenDate | undefined {
  if (month < 1 || month > 12 || day === 0) return undefined;
  if (year < 0) {
    year = calendarDate(anchor.today).year;
    if (dayOf(year, month, Math.max(day, 1)) > anchor.today + (day > 0 ? 14 : 0)) year--;
  }
  const latest = dayOf(year, month + 1, 0);
  const earliest = dayOf(year, month, Math.max(day, 1));
  return earliest > latest ? undefined : { earliest, latest: day > 0 ? earliest : latest, lastToken };
}

const either = (one: WrittenDate, other: WrittenDate): WrittenDate => ({ ...one, ...covering(one, other) });

const isRecent = ({ latest }: DayRange, { today }: DateAnchor) => today - latest < RECENT_DAYS;

/** Where nothing shows the order, the date spans both readings, so that no verdict rests on a swap. */
function chooseOrder(
  monthFirst: WrittenDate | undefined,
  dayFirst: WrittenDate | undefined,
  lacksYear: boolean,
  anchor: DateAnchor,
): WrittenDate | undefined {
  if (!monthFirst || !dayFirst) return monthFirst ?? dayFirst;
  const isDayFirst = anchor.isDayFirst();
  if (isDayFirst !== undefined) return isDayFirst ? dayFirst : monthFirst;
  const [recent, other] = lacksYear ? [monthFirst, dayFirst].filter((date) => isRecent(date, anchor)) : [];
  return recent && !other ? recent : either(monthFirst, dayFirst);
}

function readNumeric(tokens: Tokens, at: number, anchor: DateAnchor, expected: boolean): WrittenDate | undefined {
  const { hashes, flags } = tokens;
  const separator = hashes[at + 1];
  const first = integerAt(tokens, at, 4);
  const second = integerAt(tokens, at + 2, 2);
  const ordered = (year: number, lastToken: number) => {
    const monthFirst = range(year, first, second, lastToken, anchor);
    return chooseOrder(monthFirst, range(year, second, first, lastToken, anchor), year < 0, anchor);
  };
  if (hashes[at + 3] === separator && flags[at + 4] & NUMBER) {
    if (second < 0 || (hashes[at + 5] === separator && flags[at + 6] & NUMBER)) return undefined;
    if (first >= 1900) return range(first, second, Math.max(0, integerAt(tokens, at + 4, 2)), at + 4, anchor);
    const year = yearAt(tokens, at + 4, anchor);
    return year < 0 ? undefined : ordered(year, at + 4);
  }
  if (first < 1 || first > 31 || FOLLOWS_QUANTITY.has(hashes[at + 3]) || FOLLOWS_FRACTION.has(hashes[at + 3]))
    return undefined;
  const year = yearAt(tokens, at + 2, anchor);
  if (second < 0) return year < 0 ? undefined : range(year, first, -1, at + 2, anchor);
  if (separator !== SLASH || first > 12) return undefined;
  if (second > 31 || second === 0) return year < 0 ? undefined : range(year, first, -1, at + 2, anchor);
  const isPadded = tokens.text[tokens.starts[at]] === "0";
  // 2/6 is a murmur, 5/5 a strength and 7/10 a pain, unless a date is due here.
  const mayBeScore = first <= second && (second <= 6 || second === 10);
  const isDue = expected || isPadded || INTRODUCES_DATE.has(hashes[at - 1]) || hashes[at + 3] === COLON;
  if (mayBeScore && !isDue) return undefined;
  const monthAndDay = ordered(-1, at + 2);
  const monthAndYear = year < 0 ? undefined : range(year, first, -1, at + 2, anchor);
  if (!monthAndDay || !monthAndYear || monthAndYear.earliest > anchor.today) return monthAndDay;
  // In a record of 2009, "3/08" is March 2008 as likely as 8 March.
  if (anchor.today - monthAndYear.latest > 15 * 365 || isRecent(monthAndDay, anchor)) return monthAndDay;
  if (tokens.text[tokens.starts[at + 2]] === "0" && !isPadded) return monthAndYear;
  return either(monthAndDay, monthAndYear);
}

/** Reads on from a month's name: "March 14th, 2091", "March of '91", "March". */
function readNamed(tokens: Tokens, at: number, dayBefore: number, anchor: DateAnchor): WrittenDate | undefined {
  const { hashes, flags } = tokens;
  const month = MONTHS.get(hashes[at]) ?? 0;
  let last = at;
  let day = dayBefore;
  const afterName = hashes[at + 1] === PERIOD && tokens.ends[at] - tokens.starts[at] <= 4 ? at + 2 : at + 1;
  const written = integerAt(tokens, afterName, 2);
  if (day < 0 && written > 0 && written <= 31 && !TIME_UNITS.has(hashes[afterName + 1])) {
    day = written;
    last = ORDINALS.has(hashes[afterName + 1]) ? afterName + 1 : afterName;
  }
  let yearToken = last === at ? afterName : last + 1;
  const afterComma = hashes[yearToken] === COMMA;
  if (afterComma || hashes[yearToken] === OF || hashes[yearToken] === HYPHEN) yearToken++;
  if (hashes[yearToken] === APOSTROPHE) yearToken++;
  let year = yearAt(tokens, yearToken, anchor);
  if (afterComma && hashes[yearToken - 1] === COMMA && integerAt(tokens, yearToken, 2) >= 0) year = -1;
  if (year >= 0) last = yearToken;
  const isName = flags[at] & CAPITALISED || (hashes[at] !== MAY && INTRODUCES_DATE.has(hashes[at - 1]));
  if (year < 0 && (!isName || (day < 0 && !INTRODUCES_DATE.has(hashes[at - 1])))) return undefined;
  return range(year, month, day, last, anchor);
}

/** The calendar date that starts at token `at`. `expected` says that a date is due, as in a table's header. */
export function readCalendarDate(
  tokens: Tokens,
  at: number,
  anchor: DateAnchor,
  expected = false,
): WrittenDate | undefined {
  const { hashes, flags } = tokens;
  if (flags[at] & WORD) return MONTHS.has(hashes[at]) ? readNamed(tokens, at, -1, anchor) : undefined;
  if (!(flags[at] & NUMBER)) return undefined;
  if (!(flags[at] & SPACED) && (flags[at - 1] & WORD || hashes[at - 1] === SLASH)) return undefined;
  if ((hashes[at + 1] === SLASH || hashes[at + 1] === HYPHEN) && (flags[at + 2] & (NUMBER | SPACED)) === NUMBER) {
    return readNumeric(tokens, at, anchor, expected);
  }
  let name = ORDINALS.has(hashes[at + 1]) ? at + 2 : at + 1;
  if (hashes[name] === OF || hashes[name] === HYPHEN) name++;
  const day = MONTHS.has(hashes[name]) ? integerAt(tokens, at, 2) : -1;
  if (day > 0 && day <= 31) return readNamed(tokens, name, day, anchor);
  const isElided = hashes[at - 1] === APOSTROPHE && !(flags[at] & SPACED) && !(flags[at - 2] & NUMBER);
  if (!isElided && tokens.ends[at] - tokens.starts[at] !== 4) return undefined;
  const year = yearAt(tokens, at, anchor);
  if (year < 0) return undefined;
  const age = calendarDate(anchor.today).year - year;
  if (age < -YEARS_AHEAD || age > 110) return undefined;
  const isDecade = hashes[at + 1] === PLURAL && !(flags[at + 1] & SPACED);
  return { earliest: dayOf(year, 1, 1), latest: dayOf(isDecade ? year + 9 : year, 12, 31), lastToken: at };
}

const AGO = DATE_WORDS.table("ago");
const HALVES = DATE_WORDS.table("half");
const RANGE_LINKS = DATE_WORDS.set("range link");
const SEASONS = DATE_WORDS.set("seasons");
const MOST = hashOf("most");
const numbersOf = (value: string) => value.split(" ").map(Number);
const VAGUE_AMOUNTS = DATE_WORDS.map("vague amount", numbersOf);

/** The season that last began before the record, in the northern hemisphere, or the last that has `ended`. */
function season(today: Day, firstMonth: number, ended: boolean): DayRange {
  let { year } = calendarDate(today);
  while (dayOf(year, ended ? firstMonth + 3 : firstMonth, 1) > today) year--;
  return { earliest: dayOf(year, firstMonth, 1), latest: Math.min(today, dayOf(year, firstMonth + 3, 0)) };
}

/** For each list of named times in date-words.tsv, the days that a row's numbers stand for. */
const NAMED_TIMES: Record<string, (today: Day, numbers: number[]) => DayRange> = {
  "days ago": (today, [least, most]) => ({ earliest: today - most, latest: today - least }),
  "last month": (today) => {
    const { year, month } = calendarDate(today);
    return { earliest: dayOf(year, month - 1, 1), latest: dayOf(year, month, 0) };
  },
  "calendar year": (today, [back]) => {
    const year = calendarDate(today).year - back;
    return { earliest: dayOf(year, 1, 1), latest: Math.min(today, dayOf(year, 12, 31)) };
  },
  "last season": (today, [month]) => season(today, month, true),
  "this season": (today, [month]) => season(today, month, false),
  holiday: (today, [month, day]) => {
    const { year } = calendarDate(today);
    const last = dayOf(dayOf(year, month, day) > today ? year - 1 : year, month, day);
    return { earliest: last - 14, latest: last + 14 };
  },
};

const namedTimes = new PhraseTable<(today: Day) => DayRange>();
for (const [list, rangeOf] of Object.entries(NAMED_TIMES)) {
  for (const [phrase, value] of DATE_WORDS.entries(list)) {
    const numbers = numbersOf(value);
    namedTimes.add(phrase, (today) => rangeOf(today, numbers));
  }
}

/** The time that starts at token `at` and counts back from the record: "3 weeks ago", "last summer". */
export function readRelativeDate(tokens: Tokens, at: number, today: Day): WrittenDate | undefined {
  const { hashes } = tokens;
  const named = namedTimes.longestAt(tokens, at);
  // The "most recent" test may be years old.
  if (named && hashes[at - 1] !== MOST) return { ...named.values[0](today), lastToken: named.lastToken };
  const number = readNumber(tokens, at);
  const amounts = number ? [number.value, number.value] : VAGUE_AMOUNTS.get(hashes[at]);
  if (!amounts) return undefined;
  let [least, most] = amounts;
  let next = (number?.lastToken ?? at) + 1;
  const half = number && HALVES.longestAt(tokens, next);
  if (half) [least, most, next] = [least + 0.5, most + 0.5, half.lastToken + 1];
  const upper = number && RANGE_LINKS.has(hashes[next]) ? readNumber(tokens, next + 1) : undefined;
  if (upper) [most, next] = [upper.value, upper.lastToken + 1];
  if (hashes[next] === HYPHEN || hashes[next] === OF) next++;
  const unit = SEASONS.has(hashes[next]) ? "year" : TIME_UNITS.get(hashes[next]);
  const marker = unit && AGO.longestAt(tokens, next + 1);
  if (!unit || !marker || most * DAYS_IN[unit] > 50_000) return undefined;
  // People round: "a year ago" may be ten months or fourteen.
  const slack = half ? 0 : Math.floor(DAYS_IN[unit] / 4);
  return {
    earliest: daysBefore(today, { amount: most, unit }) - slack,
    latest: daysBefore(today, { amount: least, unit }) + slack,
    // "Out from" and "s/p" lead on to the event, and are left to it.
    lastToken: marker.lastToken > next + 1 ? next : next + 1,
  };
}
