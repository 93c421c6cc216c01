import type { TaggedNote } from "../../../mapper/mention.js";
import { listMarkerEnd } from "../../../text/find-sentence-starts.js";
import { lex, type Reading } from "../../../text/lex.js";
import { readPhrases, readRules, unitsIn } from "../../../text/load-phrase-table.js";
import { COLON, COMMA, PERIOD } from "../../../text/marks.js";
import { classOfLiteral, compilePatterns, literalsIn, type Patterns, symbolAt } from "../../../text/patterns.js";
import { PhraseTable } from "../../../text/phrase-table.js";
import { readNumber } from "../../../text/read-number.js";
import type { TokenSpan } from "../../../text/span.js";
import { CAPITALISED, type Tokens, tokenSpan, tokenText, UPPER_CASE, WORD } from "../../../text/tokenize.js";

/** A word, phrase or mark of the grammar. Those that are in the same classes share a one-character symbol. */
export interface Word {
  symbol: string;
  /** Its meaning in each of its classes, which is often empty. */
  meanings: Readonly<Record<string, string | undefined>>;
}

interface WordEntry {
  /** A phrase, or an ending such as "-itis". */
  text: string;
  className: string;
  meaning: string;
}

/** The classes that come from the tokens or the mapper, and not from a table. */
const BUILT_IN = {
  stop: ["stop"],
  mark: ["mark"],
  number: ["number"],
  count: ["number", "count"],
  drug: ["drug"],
  signature: ["signature"],
  prn: ["signature", "prn"],
  lab: ["lab"],
  abnormal: ["lab", "abnormal"],
  condition: ["condition"],
  problem: ["problem"],
  harmful: ["problem", "harmful"],
};

export type BuiltIn = keyof typeof BUILT_IN;

const CASES = [[], ["capitalised"], ["capitalised", "acronym"]];
const SHORTEST_ROOT = 3;
const REMEMBERED_WORDS = 200_000;

export class WordTable {
  readonly phrases = new PhraseTable<Word>();
  readonly builtIn: Record<BuiltIn, Word>;
  private readonly symbols = new Map<string, string>();
  private readonly members = new Map<string, string>();
  /** For each ending, and for none, the word in each of the three cases. */
  private readonly endings = new Map<string, Word[]>();
  private readonly plain: Word[];
  private readonly seen = new Map<number, Word[]>();

  constructor(entries: WordEntry[]) {
    const phrases = new Map<string, Record<string, string>>();
    for (const { text, className, meaning } of entries) {
      phrases.set(text, { ...phrases.get(text), [className]: meaning });
    }
    for (const [text, meanings] of phrases) {
      if (/^-\w/.test(text)) this.endings.set(text.slice(1), this.inEachCase(Object.keys(meanings)));
      else this.phrases.add(text, this.wordOf(meanings));
    }
    this.plain = this.inEachCase(["word"]);
    const builtIn = Object.entries(BUILT_IN).map(([name, classes]) => [name, this.wordIn(classes)]);
    this.builtIn = Object.fromEntries(builtIn);
  }

  /** The symbols of a class's words, or undefined if there is no such class. */
  symbolsOf(className: string): string | undefined {
    return this.members.get(className);
  }

  /** A word that no table lists is classed by its longest known ending and by its case. */
  unlisted(tokens: Tokens, at: number): Word {
    let cases = this.seen.get(tokens.hashes[at]);
    if (!cases) {
      const text = tokenText(tokens, at).toLowerCase();
      for (let cut = Math.max(SHORTEST_ROOT, text.length - 12); !cases && cut < text.length; cut++) {
        cases = this.endings.get(text.slice(cut));
      }
      cases ??= this.plain;
      if (this.seen.size >= REMEMBERED_WORDS) this.seen.clear();
      this.seen.set(tokens.hashes[at], cases);
    }
    const flags = tokens.flags[at];
    if (flags & UPPER_CASE) return cases[tokens.ends[at] - tokens.starts[at] > 1 ? 2 : 0];
    return cases[flags & CAPITALISED ? 1 : 0];
  }

  private inEachCase(classes: string[]): Word[] {
    // "Unchanged" and "Weekly" are capitalised, but name nothing.
    return CASES.map((inCase) => this.wordIn(classes.includes("inflected") ? classes : [...classes, ...inCase]));
  }

  private wordIn(classes: string[]): Word {
    return this.wordOf(Object.fromEntries(classes.map((className) => [className, ""])));
  }

  private wordOf(meanings: Record<string, string>): Word {
    const classes = Object.keys(meanings).sort();
    let symbol = this.symbols.get(classes.join("\t"));
    if (!symbol) {
      symbol = symbolAt(this.symbols.size);
      this.symbols.set(classes.join("\t"), symbol);
      for (const className of classes) this.members.set(className, (this.members.get(className) ?? "") + symbol);
    }
    return { symbol, meanings };
  }
}

export interface Grammar {
  words: WordTable;
  signatures: Patterns;
  problems: Patterns;
  cues: Patterns;
  /** Lists of names in the starter vocabulary. */
  effects: Record<"drugs" | "treats" | "causes", string>[];
}

let grammar: Grammar | undefined;

/** The tables of `ontology/rules/relations`, compiled once a thread. */
export function loadGrammar(): Grammar {
  if (grammar) return grammar;
  const read = <Column extends string>(name: string) => readRules<Column>(`relations/${name}.tsv`);
  const tables = ["signatures", "problems", "cues"].map(read<"name" | "scope" | "pattern">);
  const listed = [...unitsIn("doses"), ...readPhrases("relations/words.tsv")].flatMap(([phrase, row]) =>
    spellingsOf(phrase).map((text): WordEntry => ({ text, className: row.class, meaning: row.code ?? row.meaning })),
  );
  const literals = tables
    .flat()
    .flatMap(({ pattern }) => literalsIn(pattern))
    .map((text) => ({ text, className: classOfLiteral(text), meaning: "" }));
  const words = new WordTable([...listed, ...literals]);
  const [signatures, problems, cues] = tables.map((rows) =>
    compilePatterns(rows, (className) => words.symbolsOf(className)),
  );
  grammar = { words, signatures, problems, cues, effects: read("effects") };
  return grammar;
}

/** "b.i.d." also stands for "b.i.d" and "bid". */
function spellingsOf(entry: string): string[] {
  return [...new Set([entry, entry.replace(/\.$/, ""), entry.replaceAll(".", "")])];
}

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

/** A larger number before "daily" is a strength without its unit, and no count of tablets. */
const LARGEST_COUNT = 4;
const CLOSING_MARKS = [PERIOD, COMMA, COLON];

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

export function spellSentences({ tokens, sentences }: TaggedNote, options: LexOptions): Lexemes {
  const { words, masks, includes, continues } = options;
  const pieces: Lexemes["pieces"] = [];
  let next = 0;
  for (const [sentence, { bodyToken, lastToken: final }] of sentences.entries()) {
    if (includes && !includes(sentence)) continue;
    const piece = (word: Word, last: number) => ({ role: word.symbol, firstToken: last, lastToken: last, sentence });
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
    pieces.push(...own);
    if (!continues?.(sentence + 1)) pieces.push(piece(words.builtIn.stop, final));
  }
  return { tokens, pieces, symbols: pieces.map(({ role }) => role).join("") };
}

/** The stretch of the note under the symbols from `from` up to `to`. */
export const spanOf = ({ tokens, pieces }: Lexemes, from: number, to: number): TokenSpan =>
  tokenSpan(tokens, pieces[from].firstToken, pieces[to - 1].lastToken);
