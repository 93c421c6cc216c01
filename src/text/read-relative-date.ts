import { calendarDate, DATE_WORDS, DAYS_IN, type Day, type DayRange, dayOf, daysBefore, TIME_UNITS } from "./day.js";
import { HYPHEN } from "./marks.js";
import { PhraseTable } from "./phrase-table.js";
import type { WrittenDate } from "./read-calendar-date.js";
import { readNumber } from "./read-number.js";
import { hashOf, type Tokens } from "./tokenize.js";

const AGO = DATE_WORDS.table("ago");
const HALVES = DATE_WORDS.table("half");
const RANGE_LINKS = DATE_WORDS.set("range link");
const SEASONS = DATE_WORDS.set("seasons");
const MOST = hashOf("most");
const OF = hashOf("of");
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
