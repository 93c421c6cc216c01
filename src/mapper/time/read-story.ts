// Where a note's story has got to at a mention, and where it goes on to.

import { cached } from "../../platform/collections.js";
import { DAYS_IN, type DayRange } from "../../text/day.js";
import type { Sentence } from "../../text/sentence.js";
import type { Tokens } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { hasRole, mentionsFrom } from "../qualifiers.js";
import { anchorOf, findDates } from "../values/find-dates.js";
import { isLongAgo, isTold } from "./read-time-signs.js";

/** The time that a story has reached: the present, some days, or a past with no date. */
export type StoryTime = "now" | "past" | DayRange;

/** In tokens, from an illness to the words of its cure. */
const CURE_REACH = 5;
const STORY_SENTENCES = 6;
const LONGEST_SENTENCE = 60;

/** The time that a sentence sets in its tokens up to `last`, if it sets one. */
function timeSetBy({ tokens, note }: TaggedNote, sentence: Sentence, last: number): StoryTime | undefined {
  const first = Math.max(sentence.bodyToken, last - LONGEST_SENTENCE);
  const date = findDates(tokens, { ...sentence, firstToken: first, lastToken: last }, anchorOf(note)).at(-1);
  if (hasRole(tokens, "now", date?.firstToken ?? first, last)) return "now";
  // The dates of a history are no part of the story.
  const opensClause = date && hasRole(tokens, "subject", date.lastToken + 1);
  const isAside = !opensClause && hasRole(tokens, "background", first, date?.firstToken ?? last);
  if (date && !isAside) return date;
  if (!isAside && isLongAgo(tokens, first, last)) return "past";
  return hasRole(tokens, "arrives", first, last) && !hasRole(tokens, "then", first, last) ? "now" : undefined;
}

const setTimes = new WeakMap<Sentence, StoryTime | undefined>();

/** "In June she fell. A film showed a fracture": the fracture is of the last time that its section has named. */
export function readStoryTime(mention: Mention, tagged: TaggedNote): StoryTime | undefined {
  const { tokens, sentences } = tagged;
  const own = sentences[mention.sentence];
  const set = timeSetBy(tagged, own, mention.firstToken - 1);
  if (set !== "now" && !isTold(mention, tagged)) return undefined;
  if (set) return set;
  const floor = Math.max(0, own.headingSentence, mention.sentence - STORY_SENTENCES);
  for (let index = mention.sentence - 1; index >= floor; index--) {
    const sentence = sentences[index];
    const time = cached(setTimes, sentence, () => timeSetBy(tagged, sentence, sentence.lastToken));
    if (
      time === "now" &&
      hasRole(
        tokens,
        "routine",
        sentence.firstToken,
        Math.min(sentence.lastToken, sentence.firstToken + LONGEST_SENTENCE),
      )
    )
      break;
    if (time) return time;
  }
  return undefined;
}

export interface Setting {
  /** The note is of an operation, or of the days just after one. */
  isOperative: boolean;
  /** It tells of an arrival in hospital. */
  isAcute: boolean;
  /** It sums up a stay that is over. */
  isDischarge: boolean;
  /** It reports a scan or another study. */
  isReport: boolean;
  /** The last token at which its story moves on by months, or -1. */
  muchLater: number;
  /** The last at which a stay or an illness ends, or -1. */
  stayEnds: number;
  /** The last at which a wound is closed, a tumor is cured, or one comes back. */
  closed: number;
  cured: number;
  comesBack: number;
}

function lastWith(tokens: Tokens, role: string): number {
  let at = tokens.count - 1;
  while (at >= 0 && !hasRole(tokens, role, at)) at--;
  return at;
}

const settings = new WeakMap<Tokens, Setting>();

export const settingOf = ({ tokens }: TaggedNote): Setting =>
  cached(settings, tokens, () => ({
    isOperative: hasRole(tokens, "after operation", 0, tokens.count),
    isAcute: hasRole(tokens, "arrives", 0, tokens.count),
    isDischarge: hasRole(tokens, "discharge", 0, tokens.count),
    isReport: hasRole(tokens, "scan report", 0, tokens.count),
    muchLater: lastWith(tokens, "much later"),
    stayEnds: lastWith(tokens, "stay ends"),
    closed: lastWith(tokens, "closed"),
    cured: lastWith(tokens, "cured"),
    comesBack: lastWith(tokens, "comes back"),
  }));

export const movesOnAfter = (
  { lastToken }: Mention,
  tagged: TaggedNote,
  by: "muchLater" | "stayEnds" | "closed",
): boolean => settingOf(tagged)[by] > lastToken;

/** What is named just before the words of a cure, if the note goes on to one that lasts. */
export function namedWithCure({ lastToken }: Mention, tagged: TaggedNote): Mention[] | undefined {
  const { cured, comesBack } = settingOf(tagged);
  return cured > Math.max(lastToken, comesBack) ? mentionsFrom(tagged, cured - CURE_REACH, cured - 1) : undefined;
}

const lastDates = new WeakMap<TaggedNote, DayRange | undefined>();

/** The latest date, up to the note's own, that it gives with a year. */
export function lastDateIn(tagged: TaggedNote): DayRange | undefined {
  return cached(lastDates, tagged, () => {
    const anchor = anchorOf(tagged.note);
    const datesAsOf = (today: number) =>
      tagged.sentences.flatMap((sentence) => findDates(tagged.tokens, sentence, { ...anchor, today, isDated: false }));
    // A date with no year moves with the day on which it is read.
    const fixed = new Set(
      datesAsOf(anchor.today + Math.ceil(2 * DAYS_IN.year)).map(({ start, earliest }) => `${start} ${earliest}`),
    );
    return datesAsOf(anchor.today)
      .filter(({ start, earliest }) => earliest <= anchor.today && fixed.has(`${start} ${earliest}`))
      .sort((a, b) => a.latest - b.latest)
      .at(-1);
  });
}
