import { COMMA, HYPHEN } from "../../text/marks.js";
import {
  EMPTY_HIGH,
  EMPTY_LOW,
  extendHigh,
  extendLow,
  findEntry,
  type Lexicon,
  MAX_TERM_WORDS,
  mayHave,
  TERM_START,
} from "../lexicon/lexicon.js";
import { ROLE } from "../lexicon/word-rules.js";
import {
  AFTER_NON,
  APART,
  BEFORE_DIGITS,
  DIGITS,
  ENDS_WORD,
  IS_TERM,
  MARK,
  MAY_LEAD,
  STARTS_WORD,
  type Words,
} from "../lexicon/words.js";
import { addInOrder, type Passage, type TermSpan } from "./match.js";

/** The first entry of the term made of one run of words, followed by another if given, or -1. */
export function findJoined(
  lexicon: Lexicon,
  { highs, lows }: Words,
  first: number,
  last: number,
  thenFirst = 0,
  thenLast = -1,
): number {
  let high = EMPTY_HIGH;
  let low = EMPTY_LOW;
  const length = last - first + 1;
  for (let at = 0; at <= length + thenLast - thenFirst; at++) {
    const word = at < length ? first + at : thenFirst + at - length;
    high = extendHigh(high, highs[word]);
    low = extendLow(low, lows[word]);
  }
  return findEntry(lexicon, high, low);
}

const LONGEST_HEAD = 3;
const LONGEST_MODIFIER = 5;
const OUTSIDE_PHRASE = ROLE.boundary | ROLE.auxiliary | ROLE.conjunction | MARK;

export function endsPhrase({ count, traits }: Words, word: number): boolean {
  const next = word + 1 < count ? traits[word + 1] : MARK;
  return Boolean(next & OUTSIDE_PHRASE || (next & DIGITS && next & ENDS_WORD));
}

/**
 * The term written head first around the word `joint`: "cancer of the left breast", "anemia, aplastic" or, where the
 * word is itself the head, "removed her appendix".
 */
function findRearranged(lexicon: Lexicon, { tokens, words }: Passage, joint: number): TermSpan | undefined {
  const { traits, count } = words;
  const isListed = (traits[joint] & MARK) !== 0;
  const mark = tokens.hashes[words.tokens[joint]];
  if (isListed && mark !== COMMA && mark !== HYPHEN) return undefined;
  const head = traits[joint] & ROLE.action ? joint : joint - 1;
  if (head < 0 || traits[head] & OUTSIDE_PHRASE || !(traits[head] & ENDS_WORD)) return undefined;
  let first = joint + 1;
  while (first < count && first <= joint + LONGEST_MODIFIER && traits[first] & ROLE.filler) first++;
  if (first >= count || traits[first] & OUTSIDE_PHRASE) return undefined;
  // The modifier must be the whole phrase: "removal of kidney stone" is no kidney removal.
  let last = first;
  while (!endsPhrase(words, last)) if (++last - first === LONGEST_MODIFIER) return undefined;
  // After a comma, only the end of the item shows that this is no list: "Anemia, iron deficiency."
  if (isListed && last + 1 < count && !(traits[last + 1] & MARK)) return undefined;
  const mayBeList = isListed && last + 2 < count && tokens.hashes[words.tokens[last + 1]] === COMMA;
  if (mayBeList && findJoined(lexicon, words, first, last) >= 0) return undefined;

  // After "of", adjectives that are no terms may be passed over: "amputation of the left great toe".
  const latest = traits[joint] & ROLE.link && traits[head] & (ROLE.action | IS_TERM) ? last : first;
  for (let modifier = joint + 1; modifier <= latest; modifier++) {
    // "Use of the drug" is no drug use.
    if (modifier === last && traits[last] & ROLE.generic) break;
    const leads = traits[modifier] & STARTS_WORD && traits[modifier] & MAY_LEAD;
    for (let start = Math.max(0, head - LONGEST_HEAD + 1); leads && start <= head; start++) {
      const entry = traits[start] & STARTS_WORD ? findJoined(lexicon, words, modifier, last, start, head) : -1;
      if (entry >= 0) return { first: start, last, entry, loose: true };
    }
    if (modifier >= first && traits[modifier] & IS_TERM && !(traits[modifier] & ROLE.qualifier)) break;
  }
  return undefined;
}

const MAX_SKIPPED = 3;
const MAY_END = ENDS_WORD | BEFORE_DIGITS;
const MAY_REARRANGE = ROLE.link | ROLE.action | MARK;
const SKIPPABLE = ROLE.filler | ROLE.auxiliary;

function canSkip({ traits, count }: Words, word: number): boolean {
  // "gallbladder was removed", but not "chest is pain free".
  const leadsToAction = word + 1 < count && (traits[word + 1] & (ROLE.action | ROLE.auxiliary)) !== 0;
  return (traits[word] & ROLE.filler) !== 0 || leadsToAction;
}

/** Adds the terms that start at `first`, where the words before `from` have the given key. */
function follow(
  lexicon: Lexicon,
  words: Words,
  found: TermSpan[],
  first: number,
  from: number,
  startHigh: number,
  startLow: number,
  skipped: number,
): void {
  const { highs, lows, traits } = words;
  const end = Math.min(words.count, first + MAX_TERM_WORDS);
  let high = startHigh;
  let low = startLow;
  for (let word = from; word < end && !(traits[word] & APART); word++) {
    if (traits[word] & SKIPPABLE && skipped < MAX_SKIPPED && canSkip(words, word)) {
      follow(lexicon, words, found, first, word + 1, high, low, skipped + 1);
    }
    high = extendHigh(high, highs[word]);
    low = extendLow(low, lows[word]);
    const entry = traits[word] & MAY_END ? findEntry(lexicon, high, low) : -1;
    if (entry >= 0) addInOrder(found, { first, last: word, entry, loose: skipped > 0 });
    if (!mayHave(lexicon, high, low, TERM_START)) return;
  }
}

/** Every term in a sentence, by first word and longest first. */
export function findTerms(lexicon: Lexicon, passage: Passage): TermSpan[] {
  const { words } = passage;
  const { highs, lows, traits, entries, count } = words;
  const found: TermSpan[] = [];
  for (let first = 0; first < count; first++) {
    const trait = traits[first];
    if (trait & STARTS_WORD && trait & MAY_LEAD) {
      const high = extendHigh(EMPTY_HIGH, highs[first]);
      follow(lexicon, words, found, first, first + 1, high, extendLow(EMPTY_LOW, lows[first]), 0);
    }
    if (trait & IS_TERM && trait & (STARTS_WORD | AFTER_NON) && trait & MAY_END) {
      addInOrder(found, { first, last: first, entry: entries[first], loose: false });
    }
    const rearranged = trait & MAY_REARRANGE && first + 1 < count && findRearranged(lexicon, passage, first);
    if (rearranged) addInOrder(found, rearranged);
  }
  return found;
}
