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
  part: 1 << 19,
  inner: 1 << 20,
} as const;

/** Every table that compiling a lexicon reads. A lexicon compiled under other contents is stale. */
export const LEXICON_TABLES = ["words.tsv", "ordinary-words.tsv", "word-forms.tsv", "term-forms.tsv"];

export const TERM_FORMS = loadWordLists("term-forms.tsv");

export const NUMERALS = new Map(TERM_FORMS.entries("numeral"));

export const WORD_ROLES = new Map<string, number>([...NUMERALS.keys()].map((word) => [word, ROLE.numeral]));
for (const word of TERM_FORMS.phrases("organ adjective")) WORD_ROLES.set(word, ROLE.generic);
for (const [word, { role }] of ["words.tsv", "ordinary-words.tsv"].flatMap((name) => readPhrases(name))) {
  WORD_ROLES.set(word, (WORD_ROLES.get(word) ?? 0) | ROLE[role as keyof typeof ROLE]);
}

/** The word that each irregular or equivalent form stands for. */
const WORD_FORMS = new Map(readPhrases("word-forms.tsv", "forms").map(([form, { word }]) => [form, word]));

const BRITISH = /[ao]e(?=[^s]|s.)|(?<=...)our|sulph|(?<=...[iy])s(?=e[ds]?$|ing$|ation)|(?<=..[tb])re(?=s?$)/g;
const AMERICAN: Record<string, string> = { ae: "e", oe: "e", our: "or", sulph: "sulf", s: "z", re: "er" };

const PREFIXES = [...WORD_ROLES].filter(([, roles]) => roles & ROLE.prefix).map(([word]) => word);
const PREFIXED = new RegExp(`^(?:${PREFIXES.sort((a, b) => b.length - a.length).join("|")})(?=...)`);

function singular(word: string): string {
  if (word.endsWith("ae")) return word.slice(0, -1);
  if (!word.endsWith("s") || /(?:ss|us|..[st]is)$/.test(word)) return word;
  if (/..ies$/.test(word)) return `${word.slice(0, -3)}y`;
  if (/(?:[^d]..o|sta|ly|ia|the|nte|are|ep)ses$/.test(word) && !/(?:gluc|rd|p|ct|cr)oses$/.test(word)) {
    return `${word.slice(0, -2)}is`;
  }
  if (/(?:ss|sh|x|[^a]ch|[^aobf]us)es$/.test(word)) return word.slice(0, -2);
  return word.slice(0, -1);
}

/** The form that a lower-case word shares with its plural, its British spelling and its listed equivalents. */
export function normaliseWord(word: string): string {
  const listed = WORD_FORMS.get(word);
  if (listed) return listed;
  if (word.length < 4) return word;
  const regular = singular(word).replace(/(?<=log)ical$/, "ic");
  const american = regular.length < 5 ? regular : regular.replace(BRITISH, (part) => AMERICAN[part]);
  return WORD_FORMS.get(american) ?? american;
}

/** What follows a prefix, in the form that it has where it is written apart: "intraaortic" as "intra-aortic". */
export function stemOf(word: string, prefix: string): string {
  const stem = word.slice(prefix.length);
  return WORD_FORMS.get(stem) ?? stem;
}

/** The start of a word that is also written apart or with a hyphen, as in "non-insulin", or "" where it has none. */
export function prefixOf(word: string): string {
  return PREFIXED.exec(word)?.[0] ?? "";
}
