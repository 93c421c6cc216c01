// Lists that take their meaning from a line above them ("Denies:"), or from a phrase after them ("all negative").

import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { COLON, COMMA, HYPHEN, PERIOD, QUESTION_MARK, SEMICOLON, SLASH } from "../../text/marks.js";
import { findWord, wordSet } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, LINE_START, PARAGRAPH_START, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Effect } from "../context/load-cue-rules.js";
import { wordsForPeople } from "../words-for-people.js";
import { type Columns, readYesNoColumns } from "./columns.js";
import { FLAG_COLUMNS } from "./find-heading.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { findPhrase, type Run } from "./place.js";
import { readBox } from "./read-answer.js";

/** What governs the tokens of a list, in one of its sentences. */
export interface List extends Run {
  /** `named` makes problems hypothetical, and leaves all else. In a `flagged` table, "No" is of a column such as "Chronic". */
  says: Effect | "named" | "flagged" | Columns;
  cue: Run;
  /** Of a list that is denied afterwards. One that was not asked about may be of tests, after the problem they are for. */
  closing?: { isAsked: boolean; isSetOff: boolean };
}

const LEAD_INS = LAYOUT_WORDS.table("lead-in");
for (const relative of wordsForPeople("family")) LEAD_INS.add(relative, "family");
const [FILLERS, LINKS, OPENERS, INCLUDES] = ["filler", "link", "opener", "verb"].map((list) =>
  LAYOUT_WORDS.set(`lead-in ${list}`),
);
const [DENIALS, QUANTIFIERS, COPULAS, CLOSING_FILLERS] = ["denial", "quantifier", "link", "filler"].map((list) =>
  LAYOUT_WORDS.set(`closing ${list}`),
);
const POINTS_DOWN = LAYOUT_WORDS.set("points down");
const EMPHASES = LAYOUT_WORDS.set("emphasis");
const FINDINGS = LAYOUT_WORDS.set("emphasis marks");
const [PLURALS, VERBS] = ["closing plural", "closing verb"].map(LAYOUT_WORDS.set);
const TITLES = LAYOUT_WORDS.set("lead-in title");
const DUE_COLUMNS = LAYOUT_WORDS.set("due column");
const ASKING = LAYOUT_WORDS.set("asking");
const AFFIRMING = LAYOUT_WORDS.set("affirming");
const OPENS_PROSE = LAYOUT_WORDS.set("opens prose");
const LIST_LINKS = wordSet(", / and or");
const SETS_OFF = wordSet(": - ;");
const [COLONS, COMMAS, SEMICOLONS] = [":", ",", ";"].map(wordSet);
const NEGATIVES = hashOf("negatives");

const LONGEST_LEAD_IN = 16;
const LONGEST_ITEM = 12;
const LONGEST_LIST = 60;

/** The colon or the line break that ends a lead-in, or the first item of "Pertinent negatives include gout". */
function findLeadInEnd({ hashes, flags }: Tokens, first: number, last: number): number {
  for (let end = first + 1; end <= first + LONGEST_LEAD_IN; end++) {
    if (end > last || hashes[end] === COLON || flags[end] & LINE_START) return end;
    if (hashes[end - 2] === NEGATIVES && INCLUDES.has(hashes[end - 1])) return end;
  }
  return -1;
}

/** With no colon, a denial must wait for its list, as "Negative for" does. "No symptoms" and "Negative" are whole. */
function awaitsList(tokens: Tokens, line: Run, phrase: Run): boolean {
  const { hashes, flags } = tokens;
  if (LINKS.has(hashes[line.lastToken]) || findWord(tokens, POINTS_DOWN, line.firstToken, line.lastToken) >= 0)
    return true;
  const isApart =
    line.firstToken === 0 || flags[line.firstToken] & PARAGRAPH_START || hashes[line.firstToken - 1] === PERIOD;
  return !!isApart && phrase.lastToken === line.lastToken && TITLES.has(hashes[phrase.firstToken]);
}

/** The words that open a sentence and say what the list after them is. */
function readLeadIn(tokens: Tokens, { firstToken, lastToken }: Run): Omit<List, keyof Run> | undefined {
  const { hashes } = tokens;
  const first = Math.max(firstToken, listMarkerEnd(tokens, firstToken) + 1);
  const end = findLeadInEnd(tokens, first, lastToken);
  if (end < 0 || (hashes[end - 1] === PERIOD && findWord(tokens, POINTS_DOWN, first, end - 1) < 0)) return undefined;
  const hasColon = end <= lastToken && hashes[end] === COLON;
  const last = hashes[end - 1] === QUESTION_MARK || hashes[end - 1] === PERIOD ? end - 2 : end - 1;
  let isBare = true;
  for (let at = first; at <= last; isBare &&= OPENERS.has(hashes[at]), at++) {
    const phrase = LEAD_INS.longestAt(tokens, at, last + 1);
    if (!phrase || hashes[at - 1] === SLASH) continue;
    let next = phrase.lastToken + 1;
    while (next <= last && FILLERS.has(hashes[next])) next++;
    const says = (hasColon && phrase.values[0] === "uncertain" ? "negated" : phrase.values[0]) as Effect | "named";
    // An instruction goes on in any words: "Check any that you have now or have had:".
    if (next <= last && !(says === "hypothetical" && hasColon)) continue;
    const isWord = phrase.lastToken === at;
    // "Account no:" and "Seen with mother:" lead into nothing.
    const standsAlone =
      isBare || (says === "negated" ? findWord(tokens, LINKS, at, last) >= 0 : says !== "family" || !isWord);
    const line = { firstToken: first, lastToken: last };
    const leads =
      hasColon ||
      (says === "negated"
        ? awaitsList(tokens, line, { ...phrase, firstToken: at })
        : !isWord || (isBare && last > at && says !== "family"));
    if (standsAlone && leads) return { says, cue: { firstToken: first, lastToken: hasColon ? end : end - 1 } };
  }
  return undefined;
}

/** A lead-in opens its sentence, or follows a heading or a semicolon: "Positives: cough; negatives: fever". */
function findLeadIn(tokens: Tokens, sentence: Sentence) {
  const { firstToken, bodyToken, lastToken } = sentence;
  const reach = Math.min(lastToken, bodyToken + 2 * LONGEST_LEAD_IN + 3);
  if (findPhrase(tokens, LEAD_INS, firstToken, reach) > reach) return undefined;
  const lead = readLeadIn(tokens, sentence);
  if (lead) return lead;
  const first = Math.max(
    bodyToken,
    findWord(tokens, SEMICOLONS, bodyToken, Math.min(lastToken, bodyToken + LONGEST_LEAD_IN)) + 1,
  );
  return first > firstToken && first < lastToken ? readLeadIn(tokens, { firstToken: first, lastToken }) : undefined;
}

/** "Negative unless in bold" heads a template whose bold type is lost, so nothing in the rest of its section is known. */
function findTemplate(tokens: Tokens, sentences: readonly Sentence[], index: number): [number, List][] {
  const cue = sentences[index];
  const at = findWord(tokens, EMPHASES, cue.firstToken, cue.lastToken);
  if (at < 0 || findWord(tokens, FINDINGS, cue.firstToken, cue.lastToken) < 0) return [];
  const lists: [number, List][] = [];
  for (
    let item = index;
    item < index + LONGEST_LIST && sentences[item]?.headingSentence === cue.headingSentence;
    item++
  ) {
    const { firstToken, lastToken } = sentences[item];
    lists.push([item, { firstToken, lastToken, says: "named", cue: { firstToken: at, lastToken: at } }]);
  }
  return lists;
}

/** The bullet that opens a line. All numbers are one kind, and so are all boxes. Zero is none. */
function bulletOf(tokens: Tokens, first: number): number {
  if (readBox(tokens, first)) return -1;
  const marker = listMarkerEnd(tokens, first);
  return marker < 0 ? 0 : tokens.hashes[marker];
}

/** Whether a line with no bullet reads as an item, and not as prose or as the label of something else. */
function isBareItem(tokens: Tokens, { firstToken, lastToken }: Sentence): boolean {
  const isShort = lastToken - firstToken < LONGEST_ITEM || findWord(tokens, COMMAS, firstToken, firstToken + 5) >= 0;
  return (
    isShort &&
    findWord(tokens, COLONS, firstToken, lastToken) < 0 &&
    findWord(tokens, OPENS_PROSE, firstToken, lastToken) < 0
  );
}

const endsInDate = ({ hashes }: Tokens, { lastToken }: Run): boolean =>
  hashes[lastToken - 1] === SLASH && hashes[lastToken - 3] === SLASH;

/** The sentences after `lead` that are items of its list. */
function findItems(tokens: Tokens, sentences: readonly Sentence[], lead: number, says: List["says"]): number[] {
  const { flags, hashes } = tokens;
  const items: number[] = [];
  let bullet: number | undefined;
  for (let index = lead + 1; index < sentences.length && index <= lead + LONGEST_LIST; index++) {
    const sentence = sentences[index];
    const { firstToken, lastToken, bodyToken, headingSentence } = sentence;
    // The names of a table's columns may come first.
    if (bodyToken > lastToken && items.length === 0 && headingSentence !== index) continue;
    if (bodyToken > firstToken || (says === "family" && headingSentence === index)) break;
    // So may a rule of dashes.
    if (items.length === 0 && !flags.subarray(firstToken, lastToken + 1).some((flag) => flag & WORD)) continue;
    const kind = bulletOf(tokens, firstToken);
    bullet ??= kind;
    if (kind !== bullet || readLeadIn(tokens, sentence) || readYesNoColumns(tokens, sentence)) break;
    if (bullet === 0) {
      // Some exports leave as many spaces between all rows as others do for an empty line.
      const top = sentences[items[0] ?? index];
      const isSpacedAlike =
        flags[firstToken] & WIDE_GAP &&
        (flags[top.firstToken] & PARAGRAPH_START || (endsInDate(tokens, top) && endsInDate(tokens, sentence)));
      const isApart =
        items.length > 0 &&
        ((flags[firstToken] & PARAGRAPH_START && !isSpacedAlike) || hashes[firstToken - 1] === PERIOD);
      if (!(flags[firstToken] & LINE_START) && items.length > 0) break;
      if (isApart || !isBareItem(tokens, sentence)) break;
      if (says === "negated" && findWord(tokens, AFFIRMING, firstToken, lastToken) >= 0) break;
    }
    items.push(index);
  }
  return items;
}

interface Closing extends Run {
  isOfAll: boolean;
  /** By a verb such as "were". */
  isLinked: boolean;
  isSetOff: boolean;
}

/** The denial that ends a sentence, as "were all negative" or "Denies all of the above" does. */
function readClosing(tokens: Tokens, { bodyToken, lastToken }: Sentence): Closing | undefined {
  const { hashes, flags } = tokens;
  const last = hashes[lastToken] === PERIOD ? lastToken - 1 : lastToken;
  let first = last + 1;
  let denies = false;
  let isOfAll = false;
  let isLinked = false;
  for (; first > bodyToken; first--) {
    const hash = hashes[first - 1];
    if (DENIALS.has(hash)) denies = true;
    else if (QUANTIFIERS.has(hash)) isOfAll = true;
    else if (COPULAS.has(hash)) isLinked = true;
    else if (!CLOSING_FILLERS.has(hash)) break;
  }
  if (!denies) return undefined;
  const isSetOff = SETS_OFF.has(hashes[first - 1]) && first > bodyToken;
  while (!(flags[first] & WORD)) first++;
  return { firstToken: first, lastToken: last, isOfAll, isLinked, isSetOff };
}

/** The tokens up to `last` that list two things or more and affirm none. `isAsked` is whether they were asked about. */
function findPlainList(tokens: Tokens, { bodyToken }: Sentence, last: number) {
  const asking = findWord(tokens, ASKING, bodyToken, last);
  let firstToken = Math.max(bodyToken, asking + 1);
  for (let at = firstToken; at < last; at++)
    if (tokens.hashes[at] === COLON || (asking < 0 && tokens.hashes[at] === SEMICOLON)) firstToken = at + 1;
  const isPlain =
    findWord(tokens, AFFIRMING, firstToken, last) < 0 && findWord(tokens, LIST_LINKS, firstToken, last) >= 0;
  return isPlain ? { firstToken, lastToken: last, isAsked: asking >= 0 } : undefined;
}

/** The lists that the end of a sentence denies, by sentence. */
function findDenied(tokens: Tokens, sentences: readonly Sentence[], index: number, cue: Closing): [number, List][] {
  const sentence = sentences[index];
  const before = tokens.hashes.subarray(sentence.bodyToken, cue.firstToken);
  if (before.some((hash) => hash !== COMMA && hash !== HYPHEN)) {
    const list = findPlainList(tokens, sentence, cue.firstToken - (cue.isSetOff ? 2 : 1));
    if (!list) return [];
    const isAsked = list.isAsked || findWord(tokens, ASKING, cue.firstToken, cue.lastToken) >= 0;
    const isSubject =
      list.firstToken === sentence.firstToken &&
      [PLURALS, VERBS].every((words) => findWord(tokens, words, cue.firstToken, cue.lastToken) >= 0);
    const isSure = isAsked
      ? cue.isOfAll || cue.isLinked || cue.isSetOff
      : isSubject || (cue.isOfAll && sentence.section !== "labs");
    // "Gout, asthma, smoking: none" may deny only the last.
    const mayDeny = cue.isSetOff && list.firstToken === sentence.firstToken;
    if (!isSure && !mayDeny) return [];
    const closing = { isAsked, isSetOff: cue.isSetOff };
    return [[index, { ...list, says: isSure ? "negated" : "uncertain", cue, closing }]];
  }
  if (!cue.isOfAll || index === 0 || sentence.bodyToken > sentence.firstToken) return [];
  const above = sentences[index - 1];
  const list = findPlainList(tokens, above, above.lastToken);
  if (list) return [[index - 1, { ...list, says: "negated", cue, closing: { isAsked: list.isAsked, isSetOff: true } }]];
  const denied: [number, List][] = [];
  for (let item = index - 1; item >= 0 && item > index - LONGEST_LIST; item--) {
    const { firstToken, lastToken, bodyToken } = sentences[item];
    const isLike = bulletOf(tokens, firstToken) === bulletOf(tokens, above.firstToken);
    if (!isLike || bodyToken > firstToken || !isBareItem(tokens, sentences[item])) break;
    if (findWord(tokens, AFFIRMING, firstToken, lastToken) >= 0) break;
    denied.push([item, { firstToken, lastToken, says: "negated", cue }]);
    if (tokens.flags[firstToken] & PARAGRAPH_START || !(tokens.flags[firstToken] & LINE_START)) break;
  }
  return denied;
}

/** What a line that names a table's columns says of its rows. */
function readHeader(tokens: Tokens, sentence: Sentence): Omit<List, keyof Run> | undefined {
  const { firstToken, bodyToken, lastToken } = sentence;
  if (bodyToken > lastToken) {
    if (findWord(tokens, FLAG_COLUMNS, firstToken + 1, lastToken) >= 0) return { says: "flagged", cue: sentence };
    if (DUE_COLUMNS.has(tokens.hashes[lastToken])) return { says: "hypothetical", cue: sentence };
  }
  const says = readYesNoColumns(tokens, sentence);
  return says && { says, cue: sentence };
}

/** By sentence, the list that it is part of. */
export function findLists(tokens: Tokens, sentences: readonly Sentence[]): Map<number, List> {
  const lists = new Map<number, List>();
  for (let index = 0; index < sentences.length; index++) {
    const sentence = sentences[index];
    const closing = readClosing(tokens, sentence);
    if (closing) for (const [item, list] of findDenied(tokens, sentences, index, closing)) lists.set(item, list);
    if (sentence.section === "review of systems" || sentence.section === "past history")
      for (const [item, list] of findTemplate(tokens, sentences, index)) lists.set(item, list);
    const lead = readHeader(tokens, sentence) ?? findLeadIn(tokens, sentence);
    if (!lead) continue;
    const firstToken = lead.cue.lastToken + 1;
    const { lastToken } = sentence;
    if (firstToken <= lastToken) {
      // "Negative for: gout  Positive for: asthma" is two lists.
      const turn = findWord(tokens, lead.says === "negated" ? AFFIRMING : COLONS, firstToken, lastToken);
      lists.set(index, { ...lead, firstToken, lastToken: turn < 0 ? lastToken : turn });
      // A list that starts on its lead-in's own line ends there.
      const isWhole = tokens.hashes[lastToken] === PERIOD || findWord(tokens, COMMAS, firstToken, lastToken) >= 0;
      if (isWhole || !(tokens.flags[firstToken] & (LINE_START | WIDE_GAP))) continue;
    }
    for (const item of findItems(tokens, sentences, index, lead.says)) {
      // "Resolved Hospital Problems" still holds under the names of its columns.
      if (lead.says === "flagged" && lists.has(item)) continue;
      const { firstToken, lastToken } = sentences[item];
      lists.set(item, { firstToken, lastToken, ...lead });
    }
  }
  return lists;
}
