import type { TaggedNote } from "../../../mapper/mention.js";
import { listMarkerEnd } from "../../../text/find-sentence-starts.js";
import { lex, type Reading } from "../../../text/lex.js";
import { COLON, COMMA, PERIOD } from "../../../text/marks.js";
import type { TokenSpan } from "../../../text/span.js";
import { type Tokens, tokenSpan } from "../../../text/tokenize.js";
import { type BuiltIn, type Word, type WordTable, wordAt } from "./load-grammar.js";

/** Tokens that an earlier step has recognised, and that the patterns see as one word. */
export interface Mask {
  firstToken: number;
  lastToken: number;
  kind: BuiltIn;
}

/** Sentences as one symbol a word, with a stop before and after each. */
export interface Lexemes {
  tokens: Tokens;
  symbols: string;
  /** One for each symbol, which is its `role`. `sentence` is an index into the note's sentences. */
  pieces: (Reading & { firstToken: number; sentence: number })[];
}

const CLOSING_MARKS = [PERIOD, COMMA, COLON];

export interface LexOptions {
  words: WordTable;
  /** In order. One that starts inside an earlier one is ignored. */
  masks: readonly Mask[];
  /** Leaves sentences out. A gap is two stops, so that no pattern reads across it. */
  includes?: (sentence: number) => boolean;
  /** Says that a sentence goes on from the one before, so that no stop parts them. */
  continues?: (sentence: number) => boolean;
}

export function spellSentences({ tokens, sentences }: TaggedNote, options: LexOptions): Lexemes {
  const { words, masks, includes, continues } = options;
  const pieces: Lexemes["pieces"] = [];
  let next = 0;
  for (const [sentence, { bodyToken, lastToken: final }] of sentences.entries()) {
    if (includes && !includes(sentence)) continue;
    // `lex` fills in the span. To add its fields afterwards would double the memory of each piece.
    const piece = ({ symbol: role }: Word, lastToken: number) => {
      return { role, firstToken: lastToken, lastToken, start: 0, end: 0, sentence };
    };
    if (pieces.at(-1)?.sentence !== sentence - 1) pieces.push(piece(words.builtIn.stop, bodyToken));
    const firstToken = Math.max(bodyToken, listMarkerEnd(tokens, bodyToken) + 1);
    let lastToken = final;
    while (lastToken >= bodyToken && CLOSING_MARKS.includes(tokens.hashes[lastToken])) lastToken--;
    const own = lex(tokens, { firstToken, lastToken }, (at) => {
      while (next < masks.length && masks[next].firstToken < at) next++;
      const mask = masks[next];
      if (mask?.firstToken === at) return [piece(words.builtIn[mask.kind], mask.lastToken)];
      const found = wordAt(words, tokens, at, Math.min(mask?.firstToken ?? tokens.count, final + 1));
      // The sentence's last period belongs to "b.i.d." and "q.6h.", but not to "20 mg."
      const endsPlainly = at === lastToken && tokens.hashes[at - 2] !== PERIOD;
      return [piece(found.word, endsPlainly ? at : found.lastToken)];
    });
    for (const each of own) pieces.push(each);
    if (!continues?.(sentence + 1)) pieces.push(piece(words.builtIn.stop, final));
  }
  return { tokens, pieces, symbols: pieces.map(({ role }) => role).join("") };
}

/** The stretch of the note under the symbols from `from` up to `to`. */
export const spanOf = ({ tokens, pieces }: Lexemes, from: number, to: number): TokenSpan =>
  tokenSpan(tokens, pieces[from].firstToken, pieces[to - 1].lastToken);
