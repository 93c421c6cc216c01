import { CLOSE_BRACKET, COLON, COMMA, HYPHEN, OPEN_BRACKET } from "../../text/marks.js";
import { CAPITALISED, LINE_START, WIDE_GAP } from "../../text/tokenize.js";
import {
  EMPTY_HIGH,
  EMPTY_LOW,
  extendHigh,
  extendLow,
  findEntry,
  LAST_WORD,
  type Lexicon,
  MAX_TERM_WORDS,
  mayHave,
  TERM_START,
} from "../lexicon/lexicon.js";
import { ROLE, TERM_FORMS } from "../lexicon/word-rules.js";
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
import { findGestation, isWeeks } from "./find-gestation.js";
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

const SPINAL_REGIONS = TERM_FORMS.set("spine");

function isVertebra({ tokens, words }: Passage, word: number): boolean {
  return (words.traits[word] & BEFORE_DIGITS) !== 0 && SPINAL_REGIONS.has(tokens.hashes[words.tokens[word]]);
}

/** How many words make the spinal level at `word`, as in "T12", "C5-6" and "L5-S1". */
function lengthOfLevel(passage: Passage, word: number): number {
  const { traits, count } = passage.words;
  if (!isVertebra(passage, word)) return 0;
  if (word + 2 < count && isVertebra(passage, word + 2)) return 4;
  return word + 2 < count && traits[word + 2] & DIGITS ? 3 : 2;
}

/** Where line breaks are lost, a capital may be all that shows the next item: "cancer of prostate Gout". */
function mayEndItem({ tokens: { flags }, words }: Passage, word: number): boolean {
  const [token, next] = [words.tokens[word], words.tokens[word + 1]];
  if (token === next) return false;
  return Boolean(
    words.traits[word + 1] & ROLE.classifier || flags[next] & (WIDE_GAP | LINE_START | (CAPITALISED & ~flags[token])),
  );
}

/** The words on each side of the joint of a term written head first. */
interface Inversion {
  head: number;
  /** The word after the joint, and the first that is no filler. */
  from: number;
  first: number;
  /** Whether adjectives that are no terms may be passed over: "amputation of the left great toe". */
  passesOver: boolean;
}

function findInverted(lexicon: Lexicon, words: Words, inversion: Inversion, last: number): TermSpan | undefined {
  const { head, from, first, passesOver } = inversion;
  const isBeforePart = last + 1 < words.count && words.traits[last + 1] & ROLE.part;
  const { traits } = words;
  for (let modifier = from; modifier <= (passesOver ? last : first); modifier++) {
    // "Use of the drug" is no drug use, but "cancer of the gastric antrum" is gastric cancer.
    if (modifier === last && traits[last] & ROLE.generic && !isBeforePart && !(traits[from - 1] & MARK)) break;
    const leads = traits[modifier] & STARTS_WORD && traits[modifier] & MAY_LEAD;
    for (let start = Math.max(0, head - LONGEST_HEAD + 1); leads && start <= head; start++) {
      const entry = traits[start] & STARTS_WORD ? findJoined(lexicon, words, modifier, last, start, head) : -1;
      if (entry >= 0) return { first: start, last, entry, loose: true };
    }
    if (modifier >= first && traits[modifier] & IS_TERM && !(traits[modifier] & (ROLE.qualifier | ROLE.inner))) break;
  }
  return undefined;
}

const SIDES = TERM_FORMS.set("side");
const MOST_PARTS = 2;

/** The term that a head makes with the phrase after `joint`. `parts` counts the phrases that have been passed over. */
function findWithPhrase(
  lexicon: Lexicon,
  passage: Passage,
  head: number,
  joint: number,
  parts = 0,
): TermSpan | undefined {
  const { tokens, words } = passage;
  const { traits, count } = words;
  const isSide = (traits[joint] & ROLE.filler) !== 0;
  const from = isSide ? joint : joint + 1;
  let first = from;
  while (first < count && first <= joint + LONGEST_MODIFIER && traits[first] & ROLE.filler) first++;
  if (first < count && traits[first] & BEFORE_DIGITS) first += lengthOfLevel(passage, first);
  if (first >= count || traits[first] & OUTSIDE_PHRASE) return undefined;
  const isLinked = isSide || (traits[joint] & ROLE.link) !== 0;
  const inversion = { head, from, first, passesOver: isLinked && (traits[head] & (ROLE.action | IS_TERM)) !== 0 };
  // What is true of a part is true of its organ, but to remove a lobe is not to remove the lung.
  const takesParts = isLinked && (traits[head] & IS_TERM) !== 0;

  // The modifier must be the whole phrase: "removal of kidney stone" is no kidney removal.
  const mayBeItem = takesParts && !(traits[head] & ROLE.action);
  let ofItem: TermSpan | undefined;
  let last = first;
  while (!endsPhrase(words, last)) {
    if (mayBeItem && mayEndItem(passage, last)) ofItem = findInverted(lexicon, words, inversion, last) ?? ofItem;
    if (++last - first === LONGEST_MODIFIER) return ofItem;
  }
  if (traits[joint] & MARK) {
    // After a comma, only the end of the item shows that this is no list: "Anemia, iron deficiency."
    if (last + 1 < count && !(traits[last + 1] & MARK)) return undefined;
    const mark = last + 1 < count ? tokens.hashes[words.tokens[last + 1]] : undefined;
    // In "edema, Pulmonary: clear" the modifier is a heading.
    if (mark === COLON && last === first) return undefined;
    const mayBeList = last + 2 < count && mark === COMMA;
    if (mayBeList && (traits[first] & ROLE.generic || findJoined(lexicon, words, first, last) >= 0)) return undefined;
  }
  if (!takesParts || !(traits[last] & ROLE.part)) return findInverted(lexicon, words, inversion, last) ?? ofItem;

  // "Cancer of the lower lobe of the lung", and "cancer of the prostate gland".
  const goesOn = parts < MOST_PARTS && last + 1 < count && traits[last + 1] & ROLE.link;
  const term =
    (goesOn ? findWithPhrase(lexicon, passage, head, last + 1, parts + 1) : undefined) ??
    findInverted(lexicon, words, inversion, last);
  const ofOrgan = term || last === first ? undefined : findInverted(lexicon, words, inversion, last - 1);
  return term ?? (ofOrgan ? { ...ofOrgan, last } : ofItem);
}

/**
 * The term written head first around the word `joint`: "cancer of the left breast", "anemia, aplastic",
 * "pain left knee" or, where the word is itself the head, "removed her appendix".
 */
function findRearranged(lexicon: Lexicon, passage: Passage, joint: number): TermSpan | undefined {
  const { tokens, words } = passage;
  const { traits } = words;
  const mark = tokens.hashes[words.tokens[joint]];
  if (traits[joint] & MARK && mark !== COMMA && mark !== HYPHEN) return undefined;
  const head = traits[joint] & ROLE.action ? joint : joint - 1;
  if (head < 0 || traits[head] & OUTSIDE_PHRASE || !(traits[head] & ENDS_WORD)) return undefined;
  if (traits[joint] & ROLE.filler && (!SIDES.has(mark) || mayEndItem(passage, head))) return undefined;
  const mayEndTerm = mayHave(lexicon, words.highs[head], words.lows[head], LAST_WORD);
  return mayEndTerm ? findWithPhrase(lexicon, passage, head, joint) : undefined;
}

/** A quick test that most marks and fillers fail. */
function mayBeJoint(traits: Int32Array, word: number): boolean {
  if (traits[word] & MARK) return (traits[word + 1] & (MAY_LEAD | ROLE.filler | BEFORE_DIGITS)) !== 0;
  return !(traits[word] & ROLE.filler) || (word > 0 && (traits[word - 1] & IS_TERM) !== 0);
}

const MAX_SKIPPED = 3;
const MAY_END = ENDS_WORD | BEFORE_DIGITS;
const MAY_REARRANGE = ROLE.link | ROLE.action | ROLE.filler | MARK;
const SKIPPABLE = ROLE.filler | ROLE.auxiliary | ROLE.inner | BEFORE_DIGITS | MARK;

/** How many words at `word` may stand inside a term and be no part of it. */
function lengthToSkip(passage: Passage, word: number): number {
  const { tokens, words } = passage;
  const { traits, count } = words;
  if (word + 1 >= count) return 0;
  if (traits[word] & BEFORE_DIGITS) return lengthOfLevel(passage, word);
  if (traits[word] & (ROLE.filler | ROLE.inner)) return 1;
  // "gallbladder was removed", but not "chest is pain free".
  if (traits[word] & ROLE.auxiliary) return traits[word + 1] & (ROLE.action | ROLE.auxiliary) ? 1 : 0;
  // "Systolic (congestive) heart failure".
  const token = words.tokens[word];
  const isAside = tokens.hashes[token] === OPEN_BRACKET && tokens.hashes[token + 2] === CLOSE_BRACKET;
  return isAside && traits[word + 1] & (ROLE.inner | ROLE.qualifier) ? 3 : 0;
}

/** Adds the terms that start at `first`, where the words before `from` have the given key. */
function follow(
  lexicon: Lexicon,
  passage: Passage,
  found: TermSpan[],
  first: number,
  from: number,
  startHigh: number,
  startLow: number,
  skipped: number,
): void {
  const { words } = passage;
  const { highs, lows, traits } = words;
  const end = Math.min(words.count, first + MAX_TERM_WORDS);
  let high = startHigh;
  let low = startLow;
  for (let word = from; word < end && !(traits[word] & APART); word++) {
    const skip = traits[word] & SKIPPABLE && skipped < MAX_SKIPPED ? lengthToSkip(passage, word) : 0;
    if (skip > 0) follow(lexicon, passage, found, first, word + skip, high, low, skipped + 1);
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
      follow(lexicon, passage, found, first, first + 1, high, extendLow(EMPTY_LOW, lows[first]), 0);
    }
    if (trait & IS_TERM && trait & (STARTS_WORD | AFTER_NON) && trait & MAY_END) {
      addInOrder(found, { first, last: first, entry: entries[first], loose: false });
    }
    if (!(trait & (MAY_REARRANGE | DIGITS)) || first + 1 === count) continue;
    const loose =
      trait & DIGITS
        ? isWeeks(passage, first + 1) && findGestation(lexicon, passage, first)
        : mayBeJoint(traits, first) && findRearranged(lexicon, passage, first);
    if (loose) addInOrder(found, loose);
  }
  return found;
}
