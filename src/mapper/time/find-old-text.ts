// The parts of a note that were written earlier: pasted, carried over or quoted, or listed under an old date.

import { cached } from "../../platform/collections.js";
import { DAYS_IN, type DayRange } from "../../text/day.js";
import { COLON, PERIOD } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { LINE_START, NUMBER, PARAGRAPH_START, type Tokens, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { hasRole, mentionsFrom } from "../qualifiers.js";
import { anchorOf, findDates, type NoteAnchor } from "../values/find-dates.js";

export interface OldText {
  /** The note says that the words are not its own. Otherwise a date only heads them, as in "2017 admission:". */
  isMarked: boolean;
  date?: DayRange;
  /** The token after its label. */
  from: number;
}

const LONGEST_LABEL = 16;
const LONGEST_BANNER = 100;
const OLDEST_BANNER_YEARS = 15;
const LONGEST_DATE_LINE = 7;
const LONGEST_PASSAGE = 40;
/** A label's date that is nearer than this is the note's own, or that of the same stay. */
const OWN_DAYS = 14;
const QUOTE = 34;

interface Label extends OldText {
  /** How much it heads. */
  extent: "sentence" | "line" | "paragraph";
}

const isRule = ({ hashes, flags }: Tokens, at: number) =>
  !(flags[at] & (WORD | NUMBER)) && hashes[at] === hashes[at + 1];

/** The last token of a line that is set between rules, as "=== Clinic ===" is, if this sentence opens one. */
function endOfBanner(tokens: Tokens, { firstToken }: Sentence): number | undefined {
  const startsLine = (at: number) => at <= 0 || at >= tokens.count || (tokens.flags[at] & LINE_START) !== 0;
  let [first, last] = [firstToken, firstToken];
  while (!startsLine(first) && !(tokens.flags[first - 1] & (WORD | NUMBER)) && first > firstToken - LONGEST_BANNER)
    first--;
  if (!startsLine(first) || !isRule(tokens, first)) return undefined;
  while (!startsLine(last + 1) && last < first + LONGEST_BANNER) last++;
  return startsLine(last + 1) && isRule(tokens, last - 1) ? last : undefined;
}

const isOld = (date: DayRange, { today }: NoteAnchor) => date.latest < today - OWN_DAYS;

/** A banner with an old date heads old text, whatever its words. */
function readBanner({ tokens }: TaggedNote, sentence: Sentence, anchor: NoteAnchor): Label | undefined {
  const lastToken = endOfBanner(tokens, sentence);
  if (lastToken === undefined) return undefined;
  if (["born", "since", "vouched"].some((role) => hasRole(tokens, role, sentence.firstToken, lastToken)))
    return undefined;
  const dates = findDates(tokens, { ...sentence, lastToken }, anchor);
  if (dates.length === 0 || !dates.every((date) => isOld(date, anchor))) return undefined;
  // So early a date may be a birthday: "=== Jane Doe 8/14/1960 ===".
  const date = dates.findLast(({ latest }) => latest > anchor.today - OLDEST_BANNER_YEARS * DAYS_IN.year);
  return { isMarked: true, date, from: lastToken + 1, extent: "paragraph" };
}

/** A line that only names a source and its day: "Outside triage 8/14/2019". "Last seen: 8/14/2019" is a field instead. */
function readTitle(tagged: TaggedNote, sentence: Sentence, anchor: NoteAnchor): Label | undefined {
  const { tokens } = tagged;
  const { firstToken, lastToken } = sentence;
  const isLine = (tokens.flags[firstToken] & tokens.flags[lastToken + 1] & LINE_START) !== 0;
  if (!isLine || lastToken - firstToken > LONGEST_LABEL || tokens.hashes[lastToken] === PERIOD) return undefined;
  const date = findDates(tokens, sentence, anchor).at(-1);
  if (!date || date.firstToken === date.lastToken || !isOld(date, anchor) || date.lastToken < lastToken - 1)
    return undefined;
  if (tokens.hashes[date.firstToken - 1] === COLON || mentionsFrom(tagged, firstToken, lastToken).length > 0)
    return undefined;
  if (["born", "since", "subject"].some((role) => hasRole(tokens, role, firstToken, lastToken))) return undefined;
  return { isMarked: false, date, from: lastToken + 1, extent: "paragraph" };
}

/** The verb of "a letter from May 2021 reads". */
function endOfLeadIn(tokens: Tokens, first: number, limit: number): number | undefined {
  for (let at = first + 1; at <= limit; at++) {
    const isVerb = hasRole(tokens, "reads", at) && !hasRole(tokens, "subject", first, at);
    if (isVerb && hasRole(tokens, "old note", first, at - 1)) return at;
  }
  return undefined;
}

/** A label ends at a colon or a quotation mark, or else is all of a short sentence. */
function readLabel({ tokens }: TaggedNote, sentence: Sentence, anchor: NoteAnchor): Label | undefined {
  const { firstToken, lastToken } = sentence;
  const { hashes, flags } = tokens;
  const limit = Math.min(lastToken, firstToken + LONGEST_LABEL);
  let end = firstToken + 1;
  while (end <= limit && hashes[end] !== COLON && hashes[end] !== QUOTE) end++;
  if (end > limit) end = endOfLeadIn(tokens, firstToken, limit) ?? end;
  const isClosed = end <= limit;
  if (!isClosed && limit < lastToken) return undefined;
  const says = (role: string) => hasRole(tokens, role, firstToken, end - 1);
  const isCopy = says("old text");
  const isLabel = isClosed || ((flags[firstToken] & flags[lastToken + 1] & LINE_START) !== 0 && says("quoted"));
  if (!isLabel && !isCopy && lastToken - firstToken > LONGEST_DATE_LINE) return undefined;
  const date = findDates(tokens, { ...sentence, lastToken: end - 1 }, anchor).at(-1);
  const isOfNote = isLabel && (date ? says("old note") : says("earlier note"));
  const isDateLine = date && date.firstToken <= firstToken + 1 && date.lastToken >= lastToken - 1;
  if (!isCopy && !isOfNote && !(date && (hashes[end] === COLON || isDateLine))) return undefined;
  if (says("vouched") || (says("own text") && !isCopy)) return undefined;
  if (date && (!isOld(date, anchor) || hasRole(tokens, "since", date.firstToken - 1))) return undefined;
  const standsAlone = end >= lastToken || (flags[end + 1] & LINE_START) !== 0;
  const extent = standsAlone ? "paragraph" : isCopy || (isOfNote && date) ? "line" : "sentence";
  return { isMarked: isCopy || isOfNote, date, from: end, extent };
}

function findOldText(tagged: TaggedNote): Map<number, OldText> {
  const { tokens, sentences } = tagged;
  const anchor = anchorOf(tagged.note);
  const found = new Map<number, OldText>();
  let label: Label | undefined;
  let opener = 0;

  const hasColon = (...places: number[]) => places.some((at) => tokens.hashes[at] === COLON);

  function isPast({ extent, from }: Label, index: number): boolean {
    const { firstToken, headingSentence } = sentences[index];
    if (firstToken < from) return false;
    if (endOfBanner(tokens, sentences[index]) !== undefined) return true;
    // A pasted note may open with its own "today", but a label that is left empty heads nothing.
    if (extent === "paragraph" && index === opener + 1)
      return hasRole(tokens, "own text", firstToken) && hasColon(firstToken + 1, firstToken + 2);
    if (extent === "sentence" || index > opener + LONGEST_PASSAGE || headingSentence === index) return true;
    const isBreak = (tokens.flags[firstToken] & (extent === "line" ? LINE_START : PARAGRAPH_START)) !== 0;
    return isBreak || hasRole(tokens, "own text", firstToken, firstToken + 2);
  }

  for (const [index, sentence] of sentences.entries()) {
    const next =
      readBanner(tagged, sentence, anchor) ??
      readLabel(tagged, sentence, anchor) ??
      readTitle(tagged, sentence, anchor);
    if (next) [label, opener] = [next, index];
    else if (label && isPast(label, index)) label = undefined;
    if (label) found.set(index, label);
  }
  return found;
}

const byNote = new WeakMap<TaggedNote, Map<number, OldText>>();

export function oldTextAt(mention: Mention, tagged: TaggedNote): OldText | undefined {
  const text = cached(byNote, tagged, () => findOldText(tagged)).get(mention.sentence);
  return text && mention.firstToken >= text.from ? text : undefined;
}

/** Two sentences with the same words have the same number, whatever their spacing and case. */
export function wordingOf({ tokens }: TaggedNote, { bodyToken, lastToken }: Sentence): number {
  let hash = 0;
  for (let at = bodyToken; at <= lastToken; at++) hash = (Math.imul(hash, 31) + tokens.hashes[at]) | 0;
  return hash;
}
