import { readPhrases, readRules, unitsIn } from "../../../text/load-phrase-table.js";
import { classOfLiteral, compilePatterns, literalsIn, type Patterns, symbolAt } from "../../../text/patterns.js";
import { PhraseTable } from "../../../text/phrase-table.js";
import { readNumber } from "../../../text/read-number.js";
import { CAPITALISED, type Tokens, tokenText, UPPER_CASE, WORD } from "../../../text/tokenize.js";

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
