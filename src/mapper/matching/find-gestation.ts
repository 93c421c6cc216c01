import type { WordSet } from "../../text/phrase-table.js";
import { tokenText } from "../../text/tokenize.js";
import {
  EMPTY_HIGH,
  EMPTY_LOW,
  extendHigh,
  extendLow,
  findEntry,
  keyOfText,
  type Lexicon,
} from "../lexicon/lexicon.js";
import { TERM_FORMS } from "../lexicon/word-rules.js";
import { BEFORE_DIGITS, DIGITS, ENDS_WORD, STARTS_WORD } from "../lexicon/words.js";
import type { Passage, TermSpan } from "./match.js";

const WEEKS = TERM_FORMS.set("weeks");
const LEADS_TO_WEEKS = TERM_FORMS.set("at");
const IN_WEEKS = TERM_FORMS.set("in weeks");
const GESTATION = TERM_FORMS.set("gestation");
const GRAVIDITY = TERM_FORMS.set("gravidity");
const PARITY = TERM_FORMS.set("parity");
const EXPECTING = TERM_FORMS.set("expecting");
const ENDED = TERM_FORMS.set("ended");
const BORN = TERM_FORMS.set("born");
const PREGNANCY = keyOfText(TERM_FORMS.phrases("pregnancy")[0]);

const [FEWEST_WEEKS, MOST_WEEKS] = [4, 43];
const [WORDS_BEFORE, WORDS_AFTER] = [25, 6];
/** As in "32 and 3/7". */
const LONGEST_NUMBER = 4;

export const isWeeks = ({ tokens, words }: Passage, word: number): boolean =>
  WEEKS.has(tokens.hashes[words.tokens[word]]);

/**
 * The weeks of a pregnancy that no word names, as in "G2P1 at 32 weeks". `number` is the word before "weeks". The same
 * words date a birth, so the sentence must show a woman who is expecting, and no child.
 */
export function findGestation(
  lexicon: Lexicon,
  { tokens, sentence, words }: Passage,
  number: number,
): TermSpan | undefined {
  const { traits, count } = words;
  let last = number + 1;
  // A heading such as "History:" says nothing of the pregnancy.
  const isIn = (list: WordSet, word: number) =>
    words.tokens[word] >= sentence.bodyToken && list.has(tokens.hashes[words.tokens[word]]);
  const anyWord = (from: number, to: number, test: (word: number) => boolean) => {
    for (let word = Math.max(0, from); word <= Math.min(to, count - 1); word++) if (test(word)) return true;
    return false;
  };

  // "24w3d".
  while (last + 1 < count && !(traits[last] & ENDS_WORD)) last++;
  let first = number;
  for (let word = number - 1; word >= 0 && word > number - LONGEST_NUMBER; word--) {
    if (traits[word] & DIGITS && traits[word] & STARTS_WORD) first = word;
    else if (!isIn(IN_WEEKS, word)) break;
  }
  const weeks = Number(tokenText(tokens, words.tokens[first]));
  if (!(weeks >= FEWEST_WEEKS && weeks <= MOST_WEEKS)) return undefined;

  const [from, to] = [first - WORDS_BEFORE, last + WORDS_AFTER];
  if (anyWord(from, first, (word) => isIn(ENDED, word)) || anyWord(from, to, (word) => isIn(BORN, word)))
    return undefined;
  // "G2" is also a grade, so its parity or the weeks must follow it.
  const isCounted = (word: number) =>
    (traits[word] & BEFORE_DIGITS) !== 0 &&
    (anyWord(word + 2, word + 3, (next) => isIn(PARITY, next)) ||
      (word + 3 === first && isIn(LEADS_TO_WEEKS, word + 2)));
  const isGravidity = (word: number) =>
    isIn(GRAVIDITY, word) && (tokenText(tokens, words.tokens[word]).length > 1 || isCounted(word));
  const isNamed = anyWord(first - 3, last + 4, (word) => isIn(GESTATION, word));
  const isPregnancy = isNamed
    ? anyWord(from, to, (word) => isGravidity(word) || isIn(EXPECTING, word))
    : anyWord(first - 2, first - 1, (word) => isIn(LEADS_TO_WEEKS, word)) && anyWord(from, first, isGravidity);
  const entry = findEntry(lexicon, extendHigh(EMPTY_HIGH, PREGNANCY.high), extendLow(EMPTY_LOW, PREGNANCY.low));
  return isPregnancy && entry >= 0 ? { first, last, entry, loose: true } : undefined;
}
