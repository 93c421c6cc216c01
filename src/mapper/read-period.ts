// The mapper gives a mention one date. This reads the other end of "from January to June".

import { calendarDate, covering, type DayRange, dayOf, MONTHS } from "../text/day.js";
import { CLOSE_BRACKET, COLON, COMMA, PERIOD, SEMICOLON } from "../text/marks.js";
import { readCalendarDate, readRelativeDate } from "../text/read-date.js";
import type { Span } from "../text/span.js";
import { CAPITALISED, covers, type Tokens, tokenSpanOf, tokenText, WORD } from "../text/tokenize.js";
import type { Mention, TaggedNote } from "./mention.js";
import { hasRole, mentionsBeside } from "./qualifiers.js";
import { anchorOf, type NoteAnchor } from "./values/find-dates.js";

/** When something began and when it ended, where the record says. */
export interface Period {
  start?: DayRange;
  end?: DayRange;
  /** The words of a period that names both. */
  words?: Span;
  /** Dates beside it that may or may not be its own period. They can only make its time less sure. */
  perhaps?: DayRange;
}

/** In tokens, as in "March 14th, 2091". */
const LONGEST_DATE = 6;
/** The "June" of "January 2023 to June" is read as if written this many days after January, which gives it its year. */
const NEARLY_A_YEAR = 350;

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

const CLAUSE_ENDS = [PERIOD, SEMICOLON, CLOSE_BRACKET];
const CLAUSE_BREAKS = [COMMA, SEMICOLON, COLON];

/** Whether the token at `link` joins the dates around it. In "CABG 2010 - 8/2023 stress test" it is punctuation. */
function linkAt(tokens: Tokens, first: number, link: number, last: number, limit: number, { today }: NoteAnchor) {
  const isDash = hasRole(tokens, "dash", link);
  if (isDash && [first, link + 1].some((at) => readRelativeDate(tokens, at, today))) return "none";
  const next = tokens.hashes[last + 1];
  if (hasRole(tokens, "from", first - 1) || last >= limit || CLAUSE_ENDS.includes(next)) return "sure";
  if (hasRole(tokens, "of course", last + 1)) return "sure";
  if (!isDash) return next === COMMA ? "sure" : "unsure";
  return hasRole(tokens, "goes on", last + 1) ? "unsure" : "none";
}

/** Whether the tokens from `first` to `last` say when the patient had the thing, rather than paused or awaited it. */
function isOwnPeriod(mention: Mention, tagged: TaggedNote, first: number, last: number): boolean {
  const { tokens } = tagged;
  const sentence = tagged.sentences[mention.sentence];
  const breaksAt = (at: number) => CLAUSE_BREAKS.includes(tokens.hashes[at]);
  let clauseEnd = Math.max(last, mention.lastToken);
  while (clauseEnd < sentence.lastToken && !breaksAt(clauseEnd + 1)) clauseEnd++;
  if (mention.negated || hasRole(tokens, "not had", sentence.firstToken, clauseEnd)) return false;
  const heading = tagged.sentences[sentence.headingSentence];
  if (heading && hasRole(tokens, "not had", heading.firstToken, heading.bodyToken - 1)) return false;

  // "Carboplatin and paclitaxel", "warfarin for a DVT".
  const beside = mentionsBeside(mention, tagged);
  const terms = beside.filter(
    ({ concept, firstToken, lastToken }) =>
      concept?.group === mention.concept?.group ||
      concept?.group === "anatomy" ||
      (firstToken <= mention.lastToken && lastToken >= mention.firstToken) ||
      hasRole(tokens, "for", firstToken - 2, firstToken - 1),
  );
  const isPlain = (at: number) =>
    !(tokens.flags[at] & WORD) ||
    ["had", "in course", "regimen", "frequency"].some((role) => hasRole(tokens, role, at)) ||
    terms.some((term) => covers(term, at));
  const arePlain = (from: number, to: number) => {
    for (let at = from; at < to; at++) if (!isPlain(at)) return false;
    return true;
  };
  // "He did well until July, on warfarin since" is no period of warfarin.
  if (last < mention.firstToken)
    return (first <= sentence.bodyToken || breaksAt(first - 1)) && arePlain(last + 1, mention.firstToken);
  let lead = mention.firstToken;
  while (lead > sentence.firstToken && !breaksAt(lead - 1) && !hasRole(tokens, "had", lead)) lead--;
  // "Was on" and "AF on", but not "passed on".
  const followsWord = lead > sentence.firstToken && !beside.some(({ lastToken }) => lastToken === lead - 1);
  if (followsWord && hasRole(tokens, "on", lead)) lead--;
  return arePlain(lead, mention.firstToken) && arePlain(mention.lastToken + 1, first);
}

/** The period whose first date starts at token `first`. Where only one date has a year, the other takes it. */
function periodAt(tokens: Tokens, first: number, limit: number, anchor: NoteAnchor): Period | undefined {
  const start = readDate(tokens, first, anchor);
  if (!start || start.lastToken + 2 > limit) return undefined;
  // "From December 20, 2022, to August 1".
  const hasComma = tokens.hashes[start.lastToken + 1] === COMMA && hasRole(tokens, "from", first - 1);
  const link = start.lastToken + (hasComma ? 2 : 1);
  const isBetween = hasRole(tokens, "between", first - 1) && hasRole(tokens, "and", link);
  const end = (isBetween || hasRole(tokens, "links dates", link)) && readDate(tokens, link + 1, anchor);
  if (!end) return undefined;
  const joins = isBetween ? "sure" : linkAt(tokens, first, link, end.lastToken, limit, anchor);
  if (joins === "none") return undefined;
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
  if (joins === "unsure") return { perhaps: covering(period.start, period.end), words };
  // "Between March and May" may be one day.
  return isBetween ? { start: covering(period.start, period.end), words } : { ...period, words };
}

/** The period that a mention's date is one end of, if it is. */
export function readPeriod(mention: Mention, tagged: TaggedNote): Period | undefined {
  const { date, sentence, status } = mention;
  if (!date) return undefined;
  const { tokens } = tagged;
  const { firstToken, lastToken } = tagged.sentences[sentence];
  const anchor = anchorOf(tagged.note);
  const at = tokenSpanOf(tokens, date).firstToken;
  const isLinked = hasRole(tokens, "links dates", at - 1) || hasRole(tokens, "and", at - 1);
  for (let first = isLinked ? Math.max(firstToken, at - 1 - LONGEST_DATE) : at; first <= at; first++) {
    const period = periodAt(tokens, first, lastToken, anchor);
    if (!period?.words || period.words.end < date.end) continue;
    const { start, end = start, words, perhaps } = period;
    if (!start || !end) return { perhaps };
    const opener = hasRole(tokens, "from", first - 1) || hasRole(tokens, "between", first - 1) ? first - 1 : first;
    const isOwn = isOwnPeriod(mention, tagged, opener, tokenSpanOf(tokens, words).lastToken);
    return isOwn ? period : { perhaps: covering(start, end) };
  }
  if (!hasRole(tokens, "until", at - 1)) return undefined;
  if (!isOwnPeriod(mention, tagged, at - 1, tokenSpanOf(tokens, date).lastToken)) return undefined;
  // "Continue until June" may mean the next June.
  const next = status === "active" && readDate(tokens, at, anchor, anchor.today + NEARLY_A_YEAR);
  return { end: next ? covering(date, next) : date };
}
