import { showsDayFirst } from "../../input/dates/date-order.js";
import type { Note } from "../../input/note.js";
import { dayFromIso, today } from "../../text/day.js";
import { type DateAnchor, readCalendarDate } from "../../text/read-calendar-date.js";
import { readRelativeDate } from "../../text/read-relative-date.js";
import type { Sentence } from "../../text/sentence.js";
import type { TokenSpan } from "../../text/span.js";
import type { Tokens } from "../../text/tokenize.js";
import type { EventDate } from "../mention.js";

export interface FoundDate extends EventDate, TokenSpan {}

export interface NoteAnchor extends DateAnchor {
  /** Without a record date, "3 weeks ago" names no day. */
  isDated: boolean;
}

export function anchorOf(note: Note): NoteAnchor {
  let order: { dayFirst?: boolean } | undefined;
  return {
    today: dayFromIso(note.date || today()),
    isDated: note.date !== undefined,
    isDayFirst() {
      order ??= { dayFirst: showsDayFirst(note) ?? note.dayFirst };
      return order.dayFirst;
    },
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
