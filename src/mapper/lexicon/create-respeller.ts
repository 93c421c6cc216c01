import { cached, groupBy } from "../../platform/collections.js";
import { KNOWN_WORD, keyOfText, type Lexicon, MIN_RESPELLED_LENGTH, mayHave } from "./lexicon.js";
import { prefixOf } from "./word-rules.js";

// Words with these endings are mostly right as they stand: "standing" is not "stranding", nor "colotomy" "colostomy".
const MEANINGFUL_ENDING = /(?:(?<!mitt)ing|ed|er|otomy)$/;
// Chemicals differ in just these places: "quinoline" and "quinolone", "amylose" and "amylase".
const CHEMICAL_ENDING = /^(?:.ne|.se|.[dt]e|.l)$/;
const VOWELS = "aeiouy";
const SOUND_ALIKE = [VOWELS, "ck", "cs", "sz", "xz", "mn"];
/** In a shorter word, only a vowel may be wrong. */
const LONG_WORD = 9;

function undoubled(word: string): string {
  return word.replace(/(.)\1/g, "$1");
}

/** One letter added, dropped, swapped with the next, or put for one that sounds like it. */
function isTypo(written: string, meant: string): boolean {
  if (Math.abs(written.length - meant.length) > 1) return false;
  let at = 0;
  while (at < written.length && written[at] === meant[at]) at++;
  const isLong = meant.length >= LONG_WORD;
  if (written.length !== meant.length) {
    const [shorter, longer] = written.length < meant.length ? [written, meant] : [meant, written];
    // A last letter more or less makes another word ("radiograph", "radiography"), unless it is a silent e.
    if (at === shorter.length) return longer.endsWith("ne");
    return longer.endsWith(shorter.slice(at)) && (isLong || VOWELS.includes(longer[at]));
  }
  if (at === written.length - 1 || !meant.endsWith(written.slice(at + 2))) return false;
  if (written[at] === meant[at + 1] && written[at + 1] === meant[at]) return true;
  if (written[at + 1] !== meant[at + 1] || CHEMICAL_ENDING.test(meant.slice(at))) return false;
  return (isLong ? SOUND_ALIKE : [VOWELS]).some((alike) => alike.includes(written[at]) && alike.includes(meant[at]));
}

/**
 * Gives the curated word that a normalised word is a misspelling of. A word used in any term is never changed, and
 * neither is one that is close to two words, so that one drug cannot become another.
 */
export function createRespeller(lexicon: Lexicon): (word: string) => string | undefined {
  // The start of a word carries meaning ("hypo", "hyper") and is seldom mistyped, so it must be right.
  const byStart = groupBy(Buffer.from(lexicon.spellings).toString().split("\n"), (word) => word.slice(0, 2));
  const undoubledByStart = new Map<string, string[]>();
  return (word) => {
    if (word.length < MIN_RESPELLED_LENGTH - 1 || MEANINGFUL_ENDING.test(word)) return undefined;
    const { high, low } = keyOfText(word);
    if (mayHave(lexicon, high, low, KNOWN_WORD)) return undefined;
    const [start, plain] = [word.slice(0, 2), undoubled(word)];
    const similar = byStart.get(start) ?? [];
    const plains = cached(undoubledByStart, start, () => similar.map(undoubled));
    const close = similar.filter(
      (meant, at) => (plains[at] === plain || isTypo(word, meant)) && prefixOf(meant) === prefixOf(word),
    );
    return close.length === 1 && close[0] !== word ? close[0] : undefined;
  };
}
