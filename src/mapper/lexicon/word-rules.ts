import { packagePath } from "../../platform/package.js";
import { readDataTable, splitCell } from "../../platform/tables/read-data-table.js";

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

/** The tables that decide a term's key, so that a lexicon compiled under other contents is stale. */
export const WORD_TABLES = ["words.tsv", "word-forms.tsv"].map((name) => packagePath("ontology", "rules", name));

const [wordsPath, formsPath] = WORD_TABLES;

export const WORD_ROLES = new Map<string, number>();
for (const path of [wordsPath, packagePath("ontology", "rules", "ordinary-words.tsv")]) {
  for (const { role, words } of readDataTable<"role" | "words">(path)) {
    for (const word of words.split(" ")) {
      WORD_ROLES.set(word, (WORD_ROLES.get(word) ?? 0) | ROLE[role as keyof typeof ROLE]);
    }
  }
}

/** The word that each irregular or equivalent form stands for. */
export const WORD_FORMS = new Map(
  readDataTable<"word" | "forms">(formsPath).flatMap(({ word, forms }) =>
    splitCell(forms).map((form) => [form, word] as const),
  ),
);
