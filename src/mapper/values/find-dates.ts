import { showsDayFirst } from "../../input/dates/date-order.js";
import type { Note } from "../../input/note.js";
import { cached } from "../../platform/collections.js";
import { dayFromIso, today } from "../../text/day.js";
import { COLON, COMMA, SEMICOLON } from "../../text/marks.js";
import { type DateAnchor, readCalendarDate, readRelativeDate } from "../../text/read-date.js";
import type { Sentence } from "../../text/sentence.js";
import type { TokenSpan } from "../../text/span.js";
import { covers, hashOf, LINE_START, NUMBER, type Tokens, WORD } from "../../text/tokenize.js";
import type { EventDate } from "../mention.js";
import { valueWords } from "./value-words.js";

export interface FoundDate extends EventDate, TokenSpan {}

export interface NoteAnchor extends DateAnchor {
  /** Without a record date, "3 weeks ago" names no day. */
  isDated: boolean;
}

/** Finding the order reads the whole note, and each of its events may ask. */
const orders = new WeakMap<Note, { dayFirst?: boolean }>();

export function anchorOf(note: Note): NoteAnchor {
  return {
    today: dayFromIso(note.date || today()),
    isDated: note.date !== undefined,
    isDayFirst: () => cached(orders, note, () => ({ dayFirst: showsDayFirst(note) })).dayFirst ?? note.dayFirst,
  };
}

/** Every date in a sentence, in order. */
export function findDates(tokens: Tokens, sentence: Sentence, anchor: NoteAnchor, expected = false): FoundDate[] {
  const dates: FoundDate[] = [];
  for (let firstToken = sentence.firstToken; firstToken <= sentence.lastToken; firstToken++) {
    const date =
      readCalendarDate(tokens, firstToken, anchor, expected) ??
      (anchor.isDated ? readRelativeDate(tokens, firstToken, anchor.today) : undefined);
    if (!date || date.lastToken > sentence.lastToken) continue;
    const { earliest, lastToken } = date;
    // "In March", written in March, is no later than the record.
    const latest = earliest <= anchor.today ? Math.min(date.latest, anchor.today) : date.latest;
    dates.push({
      start: tokens.starts[firstToken],
      end: tokens.ends[lastToken],
      firstToken,
      lastToken,
      earliest,
      latest,
    });
    firstToken = lastToken;
  }
  return dates;
}

const MOST_WORDS_TO_LATER_DATE = 9;
const MOST_WORDS_FROM_EARLIER_DATE = 7;
const BREAKS = valueWords("date break");
const NOT_WHEN = valueWords("not when");
const ADJECTIVES = valueWords("date adjective");
const DATE_LINKS = valueWords("date link");
const PRESENT = valueWords("present");
const OPENERS = valueWords("date opener");
const IN = hashOf("in");
const AND = hashOf("and");

/** Of "MIs in 2079, 2085 and 2090", the last is the one that a time window asks about. */
function lastOfList(hashes: Int32Array, dates: readonly FoundDate[], first: number): FoundDate {
  let last = first;
  const continues = (date: FoundDate, next?: FoundDate) =>
    next &&
    next.earliest > date.latest &&
    hashes.subarray(date.lastToken + 1, next.firstToken).every((hash) => DATE_LINKS.has(hash));
  while (continues(dates[last], dates[last + 1])) last++;
  return dates[last];
}

/** The date that a sentence gives to the event at `span`: the next in its clause, or else the one before. */
export function dateOfEvent(
  { hashes, flags }: Tokens,
  sentence: Sentence,
  span: Pick<TokenSpan, "firstToken" | "lastToken">,
  dates: readonly FoundDate[],
): FoundDate | undefined {
  const position = dates.findIndex((date) => date.firstToken > span.lastToken);
  const later = position < 0 ? undefined : dates[position];
  const earlier = dates.findLast((date) => date.lastToken < span.firstToken);
  const isAdjective = (date: FoundDate) => ADJECTIVES.has(hashes[date.firstToken]) && flags[date.lastToken + 1] & WORD;

  if (later && !isAdjective(later)) {
    let words = 0;
    let at = span.lastToken + 1;
    for (; at < later.firstToken; at++) {
      // "MI, 2081" keeps its date; "MI, CABG 2081" does not.
      if (hashes[at] === SEMICOLON || BREAKS.has(hashes[at]) || (hashes[at] === COMMA && at < later.firstToken - 2))
        break;
      if (hashes[at] === COMMA && at === later.firstToken - 2 && hashes[at + 1] !== IN) break;
      if (flags[at] & WORD) words++;
    }
    if (at === later.firstToken && words <= MOST_WORDS_TO_LATER_DATE) return lastOfList(hashes, dates, position);
  }
  if (!earlier || NOT_WHEN.has(hashes[earlier.firstToken - 1])) return undefined;
  const opensSentence = earlier.firstToken - sentence.bodyToken <= 3 && OPENERS.has(hashes[sentence.bodyToken]);
  const leads = opensSentence || earlier.firstToken <= sentence.bodyToken || hashes[earlier.lastToken + 1] === COLON;
  let words = 0;
  for (let at = earlier.lastToken + 1; at < span.firstToken; at++) {
    if (PRESENT.has(hashes[at])) return undefined;
    if (!leads && (hashes[at] === COMMA || hashes[at] === SEMICOLON || hashes[at] === AND || BREAKS.has(hashes[at])))
      return undefined;
    if (flags[at] & WORD) words++;
  }
  if (isAdjective(earlier)) return words <= 4 ? earlier : undefined;
  return leads || words <= MOST_WORDS_FROM_EARLIER_DATE ? earlier : undefined;
}

const MOST_ROWS = 40;
const MOST_WORDS_IN_ROW = 9;

function isRow({ flags }: Tokens, { firstToken, lastToken }: Sentence): boolean {
  if (!(flags[firstToken] & LINE_START)) return false;
  let words = 0;
  for (let at = firstToken; at <= lastToken && words <= MOST_WORDS_IN_ROW; at++) if (flags[at] & WORD) words++;
  return words <= MOST_WORDS_IN_ROW;
}

/** The dates above a row of results: a table's dated columns, or the one date of "Labs 3/8:". */
export function findHeaderDates(
  tokens: Tokens,
  sentences: readonly Sentence[],
  row: number,
  anchor: NoteAnchor,
): FoundDate[] {
  if (!isRow(tokens, sentences[row])) return [];
  for (let index = row - 1; index >= Math.max(0, row - MOST_ROWS) && isRow(tokens, sentences[index]); index--) {
    const header = sentences[index];
    const dates = findDates(tokens, header, anchor, true);
    let hasOtherNumber = false;
    for (let at = header.firstToken; at <= header.lastToken; at++)
      hasOtherNumber ||= (tokens.flags[at] & NUMBER) !== 0 && !dates.some((date) => covers(date, at));
    const headsResults = dates.length > 1 || header.section === "labs" || tokens.hashes[header.lastToken] === COLON;
    if (dates.length > 0 && !hasOtherNumber) return headsResults ? dates : [];
    if (index === header.headingSentence) break;
  }
  return [];
}
