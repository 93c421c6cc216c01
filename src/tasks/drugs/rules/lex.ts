import { listMarkerEnd } from "../../../text/find-sentence-starts.js";
import { COLON, COMMA, PERIOD } from "../../../text/marks.js";
import { readNumber } from "../../../text/read-number.js";
import type { Sentence } from "../../../text/sentence.js";
import type { TokenSpan } from "../../../text/span.js";
import { type Tokens, WORD } from "../../../text/tokenize.js";
import type { BuiltIn, Word, WordTable } from "./load-grammar.js";

/** Tokens that an earlier step has recognised, and that the patterns see as one word. */
export interface Mask {
  firstToken: number;
  lastToken: number;
  kind: BuiltIn;
}

/** Sentences as one symbol a word, with a stop before and after each. The arrays run parallel to `symbols`. */
export interface Lexemes {
  tokens: Tokens;
  symbols: string;
  firstTokens: number[];
  lastTokens: number[];
  /** Indexes into the note's sentences. */
  sentences: number[];
}

/** A larger number before "daily" is a strength without its unit, and no count of tablets. */
const LARGEST_COUNT = 4;

/** The word, phrase, number or mark that starts at token `at` and ends before `limit`. */
export function wordAt(words: WordTable, tokens: Tokens, at: number, limit: number) {
  const phrase = words.phrases.longestAt(tokens, at, limit);
  const number = readNumber(tokens, at);
  if (number && number.lastToken < limit && number.lastToken >= (phrase?.lastToken ?? at)) {
    const isCount = (Number.isInteger(number.value) && number.value <= LARGEST_COUNT) || tokens.flags[at] & WORD;
    return { word: isCount ? words.builtIn.count : words.builtIn.number, ...number };
  }
  const word: Word = phrase?.values[0] ?? (tokens.flags[at] & WORD ? words.unlisted(tokens, at) : words.builtIn.mark);
  return { word, value: undefined, lastToken: phrase?.lastToken ?? at };
}

export interface LexOptions {
  words: WordTable;
  /** In order. One that starts inside an earlier one is ignored. */
  masks: readonly Mask[];
  /** Leaves sentences out. A gap is two stops, so that no pattern reads across it. */
  includes?: (sentence: number) => boolean;
  /** Says that a sentence goes on from the one before, so that no stop parts them. */
  continues?: (sentence: number) => boolean;
}

export function lex(tokens: Tokens, sentences: readonly Sentence[], options: LexOptions): Lexemes {
  const { words, masks, includes, continues } = options;
  const lexemes: Lexemes = { tokens, symbols: "", firstTokens: [], lastTokens: [], sentences: [] };
  const symbols: string[] = [];
  const add = ({ symbol }: Word, first: number, last: number, sentence: number): void => {
    symbols.push(symbol);
    lexemes.firstTokens.push(first);
    lexemes.lastTokens.push(last);
    lexemes.sentences.push(sentence);
  };
  let next = 0;
  for (const [index, { bodyToken, lastToken }] of sentences.entries()) {
    if (includes && !includes(index)) continue;
    if (lexemes.sentences.at(-1) !== index - 1) add(words.builtIn.stop, bodyToken, bodyToken, index);
    let end = lastToken;
    while (end >= bodyToken && isClosingMark(tokens.hashes[end])) end--;
    for (let at = Math.max(bodyToken, listMarkerEnd(tokens, bodyToken) + 1); at <= end; at++) {
      while (next < masks.length && masks[next].firstToken < at) next++;
      const mask = masks[next];
      const first = at;
      if (mask?.firstToken === at) {
        at = mask.lastToken;
        add(words.builtIn[mask.kind], first, at, index);
      } else {
        const found = wordAt(words, tokens, at, Math.min(mask?.firstToken ?? tokens.count, lastToken + 1));
        // The sentence's last period belongs to "b.i.d." and "q.6h.", but not to "20 mg."
        const endsPlainly = found.lastToken > end && first === end && tokens.hashes[first - 2] !== PERIOD;
        at = endsPlainly ? end : found.lastToken;
        add(found.word, first, at, index);
      }
    }
    if (!continues?.(index + 1)) add(words.builtIn.stop, lastToken, lastToken, index);
  }
  lexemes.symbols = symbols.join("");
  return lexemes;
}

function isClosingMark(hash: number): boolean {
  return hash === PERIOD || hash === COMMA || hash === COLON;
}

/** The stretch of the note under the symbols from `from` up to `to`. */
export function spanOf({ tokens, firstTokens, lastTokens }: Lexemes, from: number, to: number): TokenSpan {
  const firstToken = firstTokens[from];
  const lastToken = lastTokens[to - 1];
  return { start: tokens.starts[firstToken], end: tokens.ends[lastToken], firstToken, lastToken };
}
