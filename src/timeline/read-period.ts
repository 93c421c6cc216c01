// The mapper gives a mention one date. This reads the other end of "from January to June".
import type { Mention, TaggedNote } from "../mapper/mention.js";
import { anchorOf, type NoteAnchor } from "../mapper/values/find-dates.js";
import { calendarDate, type DayRange, dayOf, MONTHS } from "../text/day.js";
import { readCalendarDate } from "../text/read-calendar-date.js";
import { readRelativeDate } from "../text/read-relative-date.js";
import type { Span } from "../text/span.js";
import { CAPITALISED, type Tokens, tokenSpanOf, tokenText } from "../text/tokenize.js";
import { hasRole } from "./qualifiers.js";

/** When something began and when it ended, where the record says. */
export interface Period {
  start?: DayRange;
  end?: DayRange;
  /** The words of a period that names both. */
  words?: Span;
}

/** In tokens, as in "March 14th, 2091". */
const LONGEST_DATE = 6;
/** Read this many days after another date, a date with no year is the first to follow that one. */
const NEARLY_A_YEAR = 350;

const covering = (a: DayRange, b: DayRange): DayRange => ({
  earliest: Math.min(a.earliest, b.earliest),
  latest: Math.max(a.latest, b.latest),
});

/** With no year, the last such date up to `day`. In a period even a bare month or year is a date. */
function readDate(tokens: Tokens, at: number, anchor: NoteAnchor, day = anchor.today) {
  const date =
    readCalendarDate(tokens, at, { ...anchor, today: day }) ??
    (anchor.isDated ? readRelativeDate(tokens, at, anchor.today) : undefined);
  if (date) return date;
  const month = tokens.flags[at] & CAPITALISED ? MONTHS.get(tokens.hashes[at]) : undefined;
  const today = calendarDate(day);
  const year = month ? today.year - Number(month > today.month) : Number(tokenText(tokens, at));
  // The year of "2019-2021", and not the dose of "to 2000 mg".
  const isYear = Number.isInteger(year) && year > 1900 && year <= today.year && hasRole(tokens, "links dates", at + 1);
  if (!month && !isYear) return undefined;
  return { earliest: dayOf(year, month ?? 1, 1), latest: dayOf(year, (month ?? 12) + 1, 0), lastToken: at };
}

/** The period whose first date starts at token `first`. Where only one date has a year, the other takes it. */
function periodAt(tokens: Tokens, first: number, limit: number, anchor: NoteAnchor): Period | undefined {
  const start = readDate(tokens, first, anchor);
  if (!start || start.lastToken + 2 > limit) return undefined;
  const link = start.lastToken + 1;
  const isBetween = hasRole(tokens, "between", first - 1) && hasRole(tokens, "and", link);
  const end = (isBetween || hasRole(tokens, "links dates", link)) && readDate(tokens, link + 1, anchor);
  if (!end) return undefined;
  const ordered = (from: DayRange | undefined, to: DayRange | undefined) =>
    from && to && from.earliest <= to.latest ? { start: from, end: to } : undefined;
  const forwards = ordered(start, readDate(tokens, link + 1, anchor, start.earliest + NEARLY_A_YEAR));
  const backwards = ordered(readDate(tokens, first, anchor, end.latest), end);
  let period = forwards ?? backwards;
  if (forwards && backwards && forwards.start.earliest !== backwards.start.earliest) {
    // In March, "from January to June" may be over or under way.
    const either = { start: covering(forwards.start, backwards.start), end: covering(forwards.end, backwards.end) };
    period = forwards.end.latest === backwards.end.latest ? backwards : either;
  }
  if (!period) return undefined;
  const words = { start: tokens.starts[first], end: tokens.ends[end.lastToken] };
  // "Between March and May" may be one day.
  return isBetween ? { start: covering(period.start, period.end), words } : { ...period, words };
}

/** The period that a mention's date is one end of, if it is. */
export function readPeriod({ date, sentence, status }: Mention, tagged: TaggedNote): Period | undefined {
  if (!date) return undefined;
  const { tokens } = tagged;
  const { firstToken, lastToken } = tagged.sentences[sentence];
  const anchor = anchorOf(tagged.note);
  const at = tokenSpanOf(tokens, date).firstToken;
  const isLinked = hasRole(tokens, "links dates", at - 1) || hasRole(tokens, "and", at - 1);
  for (let first = isLinked ? Math.max(firstToken, at - 1 - LONGEST_DATE) : at; first <= at; first++) {
    const period = periodAt(tokens, first, lastToken, anchor);
    if (period?.words && period.words.end >= date.end) return period;
  }
  if (!hasRole(tokens, "until", at - 1)) return undefined;
  // "Continue until June" may mean the next June.
  const next = status === "active" && readDate(tokens, at, anchor, anchor.today + NEARLY_A_YEAR);
  return { end: next ? covering(date, next) : date };
}
