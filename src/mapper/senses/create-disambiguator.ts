import type { Group } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { NUMBER, SPACED, scanTokens, tokenText, WORD } from "../../text/tokenize.js";
import { extendHigh, type Lexicon } from "../lexicon/lexicon.js";
import { ROLE, TERM_FORMS } from "../lexicon/word-rules.js";
import { BEFORE_DIGITS, createWordReader, MARK, spellingOf } from "../lexicon/words.js";
import { endsPhrase, findJoined } from "../matching/find-terms.js";
import type { Disambiguate, Meaning, Passage, TermSpan } from "../matching/match.js";
import { readTerm } from "../matching/read-term.js";
import { createSenseChoosers } from "./create-sense-choosers.js";
import { isInName, namesThatMayHold } from "./proper-names.js";

interface DisambiguatorOptions {
  ontology: Ontology;
  lexicon: Lexicon;
  groups: readonly Group[];
  respell(word: string): string | undefined;
}

const RECENT = 2 ** 16;
const NO_MENTION: Disambiguate = () => undefined;

/** "Cr1.9", "K4.2" and "ASA81" hold a value, where "PO2", "T4" and "CD20a" are words. */
function takesGluedValue(
  { tokens, words }: Passage,
  { first, last }: TermSpan,
  { concept, curated }: Meaning,
): boolean {
  if (!curated || (concept?.group !== "lab" && concept?.group !== "drug")) return false;
  const value = words.tokens[last] + 1;
  const hasUnit = last + 2 < words.count && (words.traits[last + 2] & ROLE.counted) !== 0;
  if (tokens.flags[value + 1] & WORD && !(tokens.flags[value + 1] & SPACED) && !hasUnit) return false;
  const name = tokens.starts[value] - tokens.starts[words.tokens[first]];
  const digits = tokenText(tokens, value);
  return digits.includes(".") || name > 3 || (name > 1 && digits.length > 1);
}

/** "DM 2 years ago", "PO 2 times" and "at 3" end before their numbers. */
function endsInAmount(
  { tokens, words: { tokens: tokenOf, traits, count } }: Passage,
  { first, last }: TermSpan,
): boolean {
  const isNumber = (tokens.flags[tokenOf[last]] & (NUMBER | SPACED)) === (NUMBER | SPACED);
  if (!isNumber || traits[last - 1] & ROLE.classifier) return false;
  return Boolean(traits[first] & ROLE.boundary || (last + 1 < count && traits[last + 1] & ROLE.counted));
}

/** "A polyp in the colon was removed" is no removal of the colon. */
function hasOtherSubject({ words: { traits } }: Passage, { first, last }: TermSpan): boolean {
  if (!(traits[last - 1] & ROLE.auxiliary)) return false;
  let before = first - 1;
  while (before >= 0 && traits[before] & ROLE.filler) before--;
  return before >= 0 && (traits[before] & ROLE.locating) !== 0;
}

const ORGAN_ADJECTIVES = TERM_FORMS.set("organ adjective");

/** "Resected colonic polyp" is no resected colon, and "removal of uterine and cervical polyps" no hysterectomy. */
function endsInAdjective({ tokens, words }: Passage, { last }: TermSpan): boolean {
  const { traits, count } = words;
  if (!(traits[last] & ROLE.generic) || !ORGAN_ADJECTIVES.has(tokens.hashes[words.tokens[last]])) return false;
  const sharesNoun = last + 1 < count && traits[last + 1] & ROLE.conjunction && !(traits[last - 1] & MARK);
  return Boolean(sharesNoun || traits[last - 1] & ROLE.link) || !endsPhrase(words, last);
}

/** Makes the function that says what a found term means. The work on each spelling of a term is done once. */
export function createDisambiguator({ ontology, lexicon, groups, respell }: DisambiguatorOptions): Disambiguate {
  // The mapper's own reader would fetch the concept of every form, which is a tenth of the start-up time.
  const readWords = createWordReader({ respell });
  const chooserFor = createSenseChoosers(ontology, (form) => {
    const tokens = scanTokens(form);
    const words = readWords(tokens, 0, tokens.count - 1);
    return findJoined(lexicon, words, 0, words.count - 1);
  });
  const known = new Map<string, Disambiguate>();
  // Most terms in a note have been seen before, so choosers are also cached by a hash of the term as written.
  const recentKeys = new Int32Array(RECENT * 2).fill(-1);
  const recent = new Array<Disambiguate>(RECENT).fill(NO_MENTION);
  const recentNames = new Uint8Array(RECENT);

  function readSpelling({ tokens, words }: Passage, { first, last, entry, loose }: TermSpan, slot: number): void {
    const text = loose ? "" : tokenText(tokens, words.tokens[first], words.tokens[last]);
    const spelling = loose ? -1 : spellingOf(tokens, words, first, last);
    const roles = words.tokens[first] === words.tokens[last] ? words.traits[last] : 0;
    const reading = readTerm(ontology, lexicon, groups, { entry, text, spelling, roles });
    recent[slot] = NO_MENTION;
    if (!reading) return;
    const key = `${entry} ${reading.form} ${reading.ordinary} ${reading.concepts.map(({ id }) => id)}`;
    recent[slot] = known.get(key) ?? chooserFor(reading);
    known.set(key, recent[slot]);
    recentNames[slot] = namesThatMayHold(text, reading);
  }

  return (passage, found, previous) => {
    const { tokens, words } = passage;
    const { first, last, entry } = found;
    let written = 0;
    const end = found.loose ? 0 : tokens.ends[words.tokens[last]];
    for (let at = tokens.starts[words.tokens[first]]; at < end; at++) {
      written = extendHigh(written, tokens.text.charCodeAt(at));
    }
    const slot = extendHigh(written, entry) & (RECENT - 1);
    if (recentKeys[slot * 2] !== entry || recentKeys[slot * 2 + 1] !== written) {
      readSpelling(passage, found, slot);
      recentKeys[slot * 2] = entry;
      recentKeys[slot * 2 + 1] = written;
    }
    const choose = recent[slot];
    if (choose === NO_MENTION || isInName(passage, found, recentNames[slot])) return undefined;
    if (last > first && (endsInAmount(passage, found) || hasOtherSubject(passage, found))) return undefined;
    if (last > first && endsInAdjective(passage, found)) return undefined;
    const meaning = choose(passage, found, previous);
    const isGlued = meaning && words.traits[last] & BEFORE_DIGITS;
    return isGlued && !takesGluedValue(passage, found, meaning) ? undefined : meaning;
  };
}
