import { loadWordLists, readPhrases } from "../../text/load-phrase-table.js";

/** Bits for the parts that a word can play. ontology/rules/words.tsv and ordinary-words.tsv explain each. */
export const ROLE = {
  silent: 1 << 0,
  filler: 1 << 1,
  auxiliary: 1 << 2,
  action: 1 << 3,
  link: 1 << 4,
  conjunction: 1 << 5,
  classifier: 1 << 6,
  numeral: 1 << 7,
  counted: 1 << 8,
  qualifier: 1 << 9,
  altering: 1 << 10,
  prefix: 1 << 11,
  ordinary: 1 << 12,
  generic: 1 << 13,
  boundary: 1 << 14,
  locating: 1 << 15,
  accompanying: 1 << 16,
  correct: 1 << 17,
  acting: 1 << 18,
} as const;

/** Every table that compiling a lexicon reads. A lexicon compiled under other contents is stale. */
export const LEXICON_TABLES = ["words.tsv", "ordinary-words.tsv", "word-forms.tsv", "term-forms.tsv"];

export const TERM_FORMS = loadWordLists("term-forms.tsv");

export const NUMERALS = new Map(TERM_FORMS.entries("numeral"));

export const WORD_ROLES = new Map<string, number>([...NUMERALS.keys()].map((word) => [word, ROLE.numeral]));
for (const [word, { role }] of ["words.tsv", "ordinary-words.tsv"].flatMap((name) => readPhrases(name))) {
  WORD_ROLES.set(word, (WORD_ROLES.get(word) ?? 0) | ROLE[role as keyof typeof ROLE]);
}

/** The word that each irregular or equivalent form stands for. */
export const WORD_FORMS = new Map(readPhrases("word-forms.tsv", "forms").map(([form, { word }]) => [form, word]));
