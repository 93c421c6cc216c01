import { calendarDate, DAYS_IN, type Day, type DayRange, dayOf, daysBefore, TIME_UNITS } from "./day.js";
import { HYPHEN } from "./marks.js";
import { PhraseTable } from "./phrase-table.js";
import type { WrittenDate } from "./read-calendar-date.js";
import { readNumber } from "./read-number.js";
import { hashOf, type Tokens } from "./tokenize.js";
import { wordMap, wordSet } from "./word-set.js";

const ago = new PhraseTable<true>();
for (const phrase of "ago|earlier|back|previously|prior|pta|out from|s/p|status post|post".split("|"))
  ago.add(phrase, true);
const halves = new PhraseTable<true>();
for (const phrase of ["and a half", "1/2", "½"]) halves.add(phrase, true);
const RANGE_LINKS = wordSet("- to or");
const SEASONS = wordSet("springs summers falls autumns winters");
const MOST = hashOf("most");
const OF = hashOf("of");
const VAGUE_AMOUNTS = wordMap<[number, number]>({
  "a an": [1, 1],
  couple: [2, 3],
  few: [2, 5],
  "several some": [2, 9],
  many: [5, 60],
});

const daysAgo = (most: number, least: number) => (today: Day) => ({ earliest: today - most, latest: today - least });

/** The season that last began before the record, in the northern hemisphere. "Last" rules out the current one. */
const season = (firstMonth: number, ended: boolean) => (today: Day) => {
  let { year } = calendarDate(today);
  while (dayOf(year, ended ? firstMonth + 3 : firstMonth, 1) > today) year--;
  return { earliest: dayOf(year, firstMonth, 1), latest: Math.min(today, dayOf(year, firstMonth + 3, 0)) };
};

const NAMED_TIMES: Record<string, (today: Day) => DayRange> = {
  "today|this morning|this am|this afternoon|this evening|tonight": daysAgo(0, 0),
  "yesterday|last night|overnight": daysAgo(1, 1),
  "this week|last weekend|this weekend|over the weekend": daysAgo(7, 0),
  "last week": daysAgo(14, 2),
  "this month|this admission|this hospitalization": daysAgo(30, 0),
  "last month": (today) => {
    const { year, month } = calendarDate(today);
    return { earliest: dayOf(year, month - 1, 1), latest: dayOf(year, month, 0) };
  },
  "recent|recently": daysAgo(90, 0),
  "this year": (today) => ({ earliest: dayOf(calendarDate(today).year, 1, 1), latest: today }),
  "last year": (today) => {
    const { year } = calendarDate(today);
    return { earliest: dayOf(year - 1, 1, 1), latest: dayOf(year - 1, 12, 31) };
  },
  "years ago|yrs ago|remote|remotely|distant past|long ago|decades ago|a decade ago": daysAgo(40_000, 730),
};
for (const [names, month] of Object.entries({ spring: 3, summer: 6, fall: 9, autumn: 9, winter: 12 })) {
  NAMED_TIMES[`last ${names}`] = season(month, true);
  NAMED_TIMES[`this ${names}|this past ${names}|in the ${names}|over the ${names}`] = season(month, false);
}

for (const [holiday, month, day] of [
  ["thanksgiving", 11, 25],
  ["christmas", 12, 25],
  ["new year's", 1, 1],
  ["easter", 4, 8],
] as const) {
  NAMED_TIMES[holiday] = (today) => {
    const { year } = calendarDate(today);
    const last = dayOf(dayOf(year, month, day) > today ? year - 1 : year, month, day);
    return { earliest: last - 14, latest: last + 14 };
  };
}

const namedTimes = new PhraseTable<(today: Day) => DayRange>();
for (const [phrases, rangeFrom] of Object.entries(NAMED_TIMES)) {
  for (const phrase of phrases.split("|")) namedTimes.add(phrase, rangeFrom);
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
  const half = number && halves.longestAt(tokens, next);
  if (half) [least, most, next] = [least + 0.5, most + 0.5, half.lastToken + 1];
  const upper = number && RANGE_LINKS.has(hashes[next]) ? readNumber(tokens, next + 1) : undefined;
  if (upper) [most, next] = [upper.value, upper.lastToken + 1];
  if (hashes[next] === HYPHEN || hashes[next] === OF) next++;
  const unit = SEASONS.has(hashes[next]) ? "year" : TIME_UNITS.get(hashes[next]);
  const marker = unit && ago.longestAt(tokens, next + 1);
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
