import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, SEMICOLON } from "../../text/marks.js";
import { hashOf, SPACED, type Tokens, tokenText } from "../../text/tokenize.js";
import { ROLE } from "../lexicon/word-rules.js";
import { ENDS_WORD, MARK, STARTS_WORD } from "../lexicon/words.js";
import type { Match, Meaning, Passage, TermSpan } from "../matching/match.js";
import { SENSE_WORDS } from "./sense-rules.js";

const LONGEST_SHORT_FORM = 10;
/** In "Hypertrophic cardiomyopathy (HCC)" the letters fit by chance. */
const TAGS = SENSE_WORDS.set("tag");
const NONE: readonly TermSpan[] = [];

/** The word at which a short form's letters begin, read backwards from `last` (Schwartz and Hearst, 2003), or -1. */
function longFormStart({ tokens, words }: Passage, last: number, short: string): number {
  const letters = short.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const limit = Math.min(letters.length + 5, letters.length * 2);
  let letter = letters.length - 1;
  for (let word = last, read = 0; word >= 0 && read < limit; word--) {
    if (words.traits[word] & MARK || words.tokens[word] === words.tokens[word - 1]) continue;
    read++;
    const text = tokenText(tokens, words.tokens[word]).toLowerCase();
    for (let at = text.length - 1; at >= 0; at--) {
      if (text[at] === letters[letter] && (letter > 0 || at === 0) && --letter < 0) return word;
    }
  }
  return -1;
}

/** The last token of a short form in the brackets opened at `open`, or -1. */
function shortFormEnd({ hashes, flags, count, starts, ends }: Tokens, open: number): number {
  for (let token = open + 1; token < count - 1 && ends[token] - starts[open] <= LONGEST_SHORT_FORM + 1; token++) {
    if (token > open + 1 && flags[token] & SPACED) break;
    const next = hashes[token + 1];
    if (next === CLOSE_BRACKET || next === SEMICOLON || next === COMMA) return token;
  }
  return -1;
}

/** The abbreviations that one note defines, as in "pulmonary embolism (PE)". They hold for the rest of the note. */
export class DefinedAbbreviations {
  private readonly meanings = new Map<string, Meaning | undefined>();
  private readonly firstHashes = new Set<number>();

  /** The offset of the next bracket, or one past any text. Most sentences have none. */
  private nextBracket = -1;

  /** Learns a sentence's definitions, and says whether it had a new one. */
  learn(passage: Passage, matches: readonly Match[]): boolean {
    const { tokens, sentence, words } = passage;
    if (this.nextBracket < sentence.start) this.nextBracket = tokens.text.indexOf("(", sentence.start) >>> 0;
    if (this.nextBracket >= sentence.end) return false;
    const known = this.meanings.size;
    let next = 0;
    for (let word = 1; word < words.count; word++) {
      const open = words.tokens[word];
      if (tokens.hashes[open] !== OPEN_BRACKET) continue;
      const end = shortFormEnd(tokens, open);
      const short = end < 0 ? "" : tokenText(tokens, open + 1, end).replace(/(?<=[A-Z])s$/, "");
      if (short.length < 2 || !/[A-Z]/.test(short) || this.meanings.has(short)) continue;
      if (TAGS.has(hashOf(short))) continue;
      const start = longFormStart(passage, word - 1, short);
      if (start < 0 || words.traits[start] & ROLE.boundary) continue;
      while (next < matches.length && matches[next].first < word) next++;
      const before = matches.slice(Math.max(0, next - LONGEST_SHORT_FORM), next);
      const head = before.find(({ last, nested }) => last === word - 1 && !nested);
      // Where only part of the long form is a term, the vocabulary's own reading of the short form is likely better.
      const isPartial = head ? head.first > start : before.some(({ last }) => last >= start);
      if (isPartial && matches[next]?.first === word + 1) continue;
      // A capital alone is weak: "her sister (Sue)".
      if (!head && !/[A-Z].*[A-Z\d]/.test(short)) continue;
      this.meanings.set(short, !isPartial || head?.meaning.concept?.group === "disorder" ? head?.meaning : undefined);
      this.firstHashes.add(hashOf(short)).add(hashOf(`${short}s`));
    }
    return this.meanings.size > known;
  }

  /** Where the short forms learnt so far stand in a sentence. */
  usesIn({ tokens, words }: Passage): readonly TermSpan[] {
    if (this.meanings.size === 0) return NONE;
    const uses: TermSpan[] = [];
    for (let first = 0; first < words.count; first++) {
      const token = words.tokens[first];
      if (!(words.traits[first] & STARTS_WORD) || !this.firstHashes.has(tokens.hashes[token])) continue;
      for (let last = first; last < words.count; last++) {
        if (tokens.ends[words.tokens[last]] - tokens.starts[token] > LONGEST_SHORT_FORM + 1) break;
        const short = tokenText(tokens, token, words.tokens[last]).replace(/(?<=[A-Z])s$/, "");
        if (words.traits[last] & ENDS_WORD && this.meanings.has(short)) {
          uses.push({ first, last, entry: -1, loose: false, defined: this.meanings.get(short) });
        }
      }
    }
    return uses;
  }
}
