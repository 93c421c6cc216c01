import type { Concept } from "../../ontology/concept.js";
import type { SectionKind, Sentence } from "../../text/sentence.js";
import type { Tokens } from "../../text/tokenize.js";
import type { Words } from "../lexicon/words.js";

/** What a row's other fields say of its name. */
export interface NameContext {
  /** Where a note would list it. */
  section: SectionKind;
  /** The kind of value settles a test's sense: "EGFR" with a number is the kidney's, and with a word the gene. */
  valueCue?: "<value>" | "positive";
}

/** The sentence being matched. */
export interface Passage {
  tokens: Tokens;
  sentence: Sentence;
  words: Words;
  /** Set where the text is the name in a table's row. */
  row: NameContext | undefined;
}

/** A term found in a sentence. Both ends are indexes into its words, and inclusive. */
export interface TermSpan {
  first: number;
  last: number;
  /** The term's first entry in the lexicon. */
  entry: number;
  /** Found only by passing over words or changing their order. */
  loose: boolean;
  /** For a short form that the note defines: its entry is -1, and this is its meaning if that is a concept. */
  defined?: Meaning;
}

/** What a term means where it stands. */
export interface Meaning {
  /** Null when the sense is undecided. */
  concept: Concept | null;
  candidates: readonly Concept[] | undefined;
  /** A second concept that is just as true: "chemotherapy" is both drugs and their giving. */
  also?: Concept;
  curated: boolean;
  /** The term is in no table, but is another way to say one that is. */
  derived: boolean;
}

export interface Match extends TermSpan {
  meaning: Meaning;
  nested: boolean;
}

/** Undefined where the term is no mention. `previous` is the match before it in the sentence. */
export type Disambiguate = (passage: Passage, found: TermSpan, previous: Match | undefined) => Meaning | undefined;

export function createMatch({ first, last, entry, loose }: TermSpan, meaning: Meaning, nested = false): Match {
  return { first, last, entry, loose, meaning, nested };
}

/** By first word, and longest first. */
export function inReadingOrder(a: TermSpan, b: TermSpan): number {
  return a.first - b.first || b.last - a.last || Number(a.loose) - Number(b.loose);
}

/** Terms are found nearly in order, so each moves only a few places. */
export function addInOrder(found: TermSpan[], term: TermSpan): void {
  let at = found.length;
  for (; at > 0 && inReadingOrder(found[at - 1], term) > 0; at--) found[at] = found[at - 1];
  found[at] = term;
}
