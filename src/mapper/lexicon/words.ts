import { APOSTROPHE, COMMA, HYPHEN, OPEN_BRACKET } from "../../text/marks.js";
import { foldedText, NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import {
  EMPTY_HIGH,
  EMPTY_LOW,
  extendHigh,
  extendLow,
  findEntry,
  keyOfText,
  type Lexicon,
  mayHave,
  TERM_START,
} from "./lexicon.js";
import { NUMERALS, normaliseWord, prefixOf, ROLE, stemOf, WORD_ROLES } from "./word-rules.js";

/** Bits of `Words.traits`, above those of `ROLE`. */
export const STARTS_WORD = 1 << 21;
export const ENDS_WORD = 1 << 22;
/** A number follows with no space, as in "Cr1.9". */
export const BEFORE_DIGITS = 1 << 23;
/** In another column than the word before. */
export const APART = 1 << 24;
export const RESPELLED = 1 << 25;
/** A punctuation mark or symbol. */
export const MARK = 1 << 26;
/** The rest of a word such as "nonsmoker". */
export const AFTER_NON = 1 << 27;
/** The word alone is a term. */
export const IS_TERM = 1 << 28;
/** The word may be the first of a longer term. */
export const MAY_LEAD = 1 << 29;
export const DIGITS = 1 << 30;

/**
 * What terms are made of: normalised tokens, without hyphens, slashes, possessives and "the". A token with a prefix
 * ("noninsulin") is two words.
 */
export interface Words {
  count: number;
  /** The halves of each word's key. */
  highs: Int32Array;
  lows: Int32Array;
  traits: Int32Array;
  /** The token that each word came from. */
  tokens: Int32Array;
  /** Where `IS_TERM` is set, the term's first entry in the lexicon. */
  entries: Int32Array;
}

function allocateWords(size: number): Words {
  const [highs, lows, traits, tokens, entries] = Array.from({ length: 5 }, () => new Int32Array(size));
  return { count: 0, highs, lows, traits, tokens, entries };
}

/** A hash of words as they were spelled, which tells "AIDS" from "aid" where their keys are the same. */
export function spellingOf(tokens: Tokens, words: Words, first: number, last: number): number {
  let spelling = 0;
  for (let word = first; word <= last; word++) {
    spelling = (Math.imul(spelling, 31) + tokens.hashes[words.tokens[word]]) | 0;
  }
  return (spelling ^ (spelling >>> 22)) & 0x3fffff;
}

/** Reads tokens `first` to `last` into arrays that the next call overwrites. */
type WordReader = (tokens: Tokens, first: number, last: number) => Words;

interface WordReaderOptions {
  /** Without it, no word is marked as a term or as leading one. */
  lexicon?: Lexicon;
  /** Whether the term at an entry could be a mention. Many words of a large release never are. */
  isTagged?: (entry: number, roles: number) => boolean;
  /** Sees each normalised word that is not cached, and may answer with the word that was meant. */
  respell?: (word: string) => string | undefined;
}

/** "Diabetes, type 2", "diabetes (type 2)" and "diabetes - type 2" are one term. */
const BEFORE_CLASSIFIER = [COMMA, OPEN_BRACKET, HYPHEN];

const ALPHANUMERIC = WORD | NUMBER;
const MOST_CACHED = 2 ** 16 - 1;
const PLACE_MASK = 2 ** 17 - 1;
// A cached token: its two hashes, its traits, its key, its entry and its prefix's key.
const HASH = 0;
const CHECK = 1;
const TRAITS = 2;
const HIGH = 3;
const LOW = 4;
const ENTRY = 5;
const PREFIX_HIGH = 6;
const PREFIX_LOW = 7;
const SLOT_SIZE = 8;
/** The rest of a longer word is ignored. */
const LONGEST_WORD = 200;

function isPossessive({ text, starts, ends, flags }: Tokens, token: number): boolean {
  return !(flags[token] & SPACED) && ends[token] - starts[token] === 1 && "sS".includes(text[starts[token]]);
}

/** One run of spaces may be a lost line break. A tab, or a run with another close by, parts a table's columns. */
function startsColumn({ text, starts, ends, flags }: Tokens, token: number): boolean {
  const gap = text.slice(ends[token - 1], starts[token]);
  if (gap.length === 2 || gap.includes("\t")) return gap.includes("\t");
  return [-2, -1, 1, 2].some(
    (offset) => flags[token + offset] & WIDE_GAP && starts[token + offset] - ends[token + offset - 1] > 2,
  );
}

export function createWordReader({ lexicon, isTagged, respell }: WordReaderOptions = {}): WordReader {
  // Normalising takes a hundred times as long as a look-up, and a few thousand words make up most of any text.
  // Slots are filled in order, so the commonest lie together. `places` finds one by its hash, and 0 there is none.
  const cache = new Int32Array((MOST_CACHED + 1) * SLOT_SIZE);
  const places = new Uint16Array(PLACE_MASK + 1);
  let cachedCount = 0;
  let words = allocateWords(1024);

  function fillSlot(tokens: Tokens, token: number, slot: number): void {
    const written = foldedText(tokens, token, LONGEST_WORD);
    const isWord = tokens.flags[token] & WORD;
    const normal = isWord ? normaliseWord(written) : written;
    const roles = (WORD_ROLES.get(written) ?? 0) | ((WORD_ROLES.get(normal) ?? 0) & ~(ROLE.silent | ROLE.filler));
    const meant = isWord && roles === 0 ? respell?.(normal) : undefined;
    const word = meant ?? normal;
    const prefix = isWord ? prefixOf(word) : "";
    const key = keyOfText(stemOf(word, prefix));
    const prefixKey = keyOfText(prefix);
    const [high, low] = [extendHigh(EMPTY_HIGH, key.high), extendLow(EMPTY_LOW, key.low)];
    const entry = lexicon ? findEntry(lexicon, high, low) : -1;
    let traits = meant ? RESPELLED : roles | (tokens.flags[token] & ALPHANUMERIC ? 0 : MARK);
    if (tokens.flags[token] & NUMBER) traits |= DIGITS;
    if (prefix === "non") traits |= AFTER_NON;
    if (entry >= 0 && (isTagged?.(entry, roles) ?? true)) traits |= IS_TERM;
    if (lexicon && mayHave(lexicon, high, low, TERM_START)) traits |= MAY_LEAD;
    cache[slot + HASH] = tokens.hashes[token];
    cache[slot + CHECK] = tokens.checks[token];
    cache[slot + TRAITS] = traits;
    cache[slot + HIGH] = key.high;
    cache[slot + LOW] = key.low;
    cache[slot + ENTRY] = entry;
    cache[slot + PREFIX_HIGH] = prefixKey.high;
    cache[slot + PREFIX_LOW] = prefixKey.low;
  }

  function slotOf(tokens: Tokens, token: number): number {
    const hash = tokens.hashes[token];
    let place = (hash ^ (hash >>> 15)) & PLACE_MASK;
    for (; places[place] !== 0; place = (place + 1) & PLACE_MASK) {
      const slot = places[place] * SLOT_SIZE;
      if (cache[slot + HASH] === hash && cache[slot + CHECK] === tokens.checks[token]) return slot;
    }
    return addSlot(tokens, token, place);
  }

  function addSlot(tokens: Tokens, token: number, place: number): number {
    if (cachedCount === MOST_CACHED) {
      places.fill(0);
      cachedCount = 0;
      return slotOf(tokens, token);
    }
    fillSlot(tokens, token, ++cachedCount * SLOT_SIZE);
    places[place] = cachedCount;
    return cachedCount * SLOT_SIZE;
  }

  return (tokens, first, last) => {
    if (words.highs.length < (last - first + 1) * 2) words = allocateWords((last - first + 1) * 2);
    const { hashes, flags } = tokens;
    const { highs, lows, traits, entries, tokens: sources } = words;
    let count = 0;
    for (let token = first; token <= last; token++) {
      const hash = hashes[token];
      const flag = flags[token];
      const slot = slotOf(tokens, token);
      let trait = cache[slot + TRAITS];
      // A dash that stands alone parts two phrases.
      if (trait & ROLE.silent && !(hash === HYPHEN && flag & SPACED)) continue;
      if (token > first && hashes[token - 1] === APOSTROPHE && isPossessive(tokens, token)) continue;
      if (trait & ROLE.classifier && count > 1 && BEFORE_CLASSIFIER.includes(hashes[sources[count - 1]])) count--;

      const isGlued = token > first && !(flag & SPACED) && flags[token - 1] & ALPHANUMERIC;
      let opening = isGlued || trait & MARK ? 0 : STARTS_WORD;
      if (flag & WIDE_GAP && token > first && startsColumn(tokens, token)) opening |= APART;
      const next = token < last ? flags[token + 1] : SPACED;
      if (next & SPACED || !(next & ALPHANUMERIC) || trait & MARK) trait |= ENDS_WORD;
      else if (next & NUMBER) trait |= BEFORE_DIGITS;

      if (cache[slot + PREFIX_HIGH] !== 0) {
        highs[count] = cache[slot + PREFIX_HIGH];
        lows[count] = cache[slot + PREFIX_LOW];
        traits[count] = opening | MAY_LEAD;
        sources[count++] = token;
        opening = 0;
      }
      highs[count] = cache[slot + HIGH];
      lows[count] = cache[slot + LOW];
      if (trait & ROLE.numeral && count > 0 && traits[count - 1] & ROLE.classifier) {
        ({ high: highs[count], low: lows[count] } = keyOfText(NUMERALS.get(foldedText(tokens, token)) ?? ""));
        trait &= ~IS_TERM;
      }
      traits[count] = trait | opening;
      entries[count] = cache[slot + ENTRY];
      sources[count++] = token;
    }
    words.count = count;
    return words;
  };
}
