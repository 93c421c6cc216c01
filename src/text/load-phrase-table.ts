import { groupBy } from "../platform/collections.js";
import { expandChoices } from "../platform/expand-choices.js";
import { packagePath } from "../platform/paths.js";
import { readDataTable, splitCell } from "../platform/tables/read-data-table.js";
import { HashMap, PhraseTable, type WordSet } from "./phrase-table.js";
import { scanTokens } from "./tokenize.js";

/** A row of a table in ontology/rules, by the names of its columns. */
type RuleCells = Record<string, string>;

export const rulesPath = (name: string): string => packagePath("ontology", "rules", name);

/** The rows of a table in ontology/rules. */
export const readRules = <Column extends string>(name: string) => readDataTable<Column>(rulesPath(name));

/** The phrases of a cell, with the choices in braces written out. */
export function phrasesOf(cell: string): string[] {
  // Most cells have no choices, and thousands of phrases are read at each start.
  return /[{\\]/.test(cell) ? splitCell(cell).flatMap(expandChoices) : splitCell(cell);
}

/** One column of a table in ontology/rules, each phrase with its row. */
export function readPhrases(name: string, column = "phrases"): [phrase: string, row: RuleCells][] {
  return readRules(name).flatMap((row) => phrasesOf(row[column]).map((phrase): [string, RuleCells] => [phrase, row]));
}

/** The same for looking up, each phrase with what `meaningOf` makes of its row. */
export function loadPhraseTable<Meaning>(
  name: string,
  meaningOf: (row: RuleCells) => Meaning,
  column?: string,
): PhraseTable<Meaning> {
  const table = new PhraseTable<Meaning>();
  for (const [phrase, row] of readPhrases(name, column)) table.add(phrase, meaningOf(row));
  return table;
}

const escapePattern = (phrase: string): string => phrase.replace(/[\\^$.*+?()[\]{}]/g, "\\$&");

/** A table in ontology/rules of named lists. Its columns are `list`, `phrases` and, where a list needs it, `value`. */
export function loadWordLists(name: string) {
  const lists = groupBy(readRules(name), ({ list }) => list);

  function entries(list: string): [phrase: string, value: string][] {
    const rows = lists.get(list);
    if (!rows) throw new Error(`${rulesPath(name)} has no list "${list}".`);
    return rows.flatMap((row) => phrasesOf(row.phrases).map((phrase): [string, string] => [phrase, row.value]));
  }

  function map<Value>(list: string, valueFor: (value: string) => Value): ReadonlyMap<number, Value> {
    const words = new HashMap<Value>();
    for (const [word, value] of entries(list)) {
      const { count, hashes } = scanTokens(word);
      if (count !== 1) throw new Error(`${rulesPath(name)}: "${list}" takes single words, and "${word}" is none.`);
      words.set(hashes[0], valueFor(value));
    }
    return words;
  }

  const phrases = (list: string): string[] => entries(list).map(([phrase]) => phrase);

  return {
    entries,
    phrases,
    /** A group for a regular expression, with or without the `u` flag, which matches any phrase of the lists. */
    anyOf: (...lists: string[]): string => `(?:${lists.flatMap(phrases).map(escapePattern).join("|")})`,
    /** For a list with longer phrases. */
    table(list: string): PhraseTable<string> {
      const table = new PhraseTable<string>();
      for (const [phrase, value] of entries(list)) table.add(phrase, value);
      return table;
    },
    /** By token hash, for a list of single words or marks. */
    map,
    set: (list: string): WordSet => map(list, () => true),
  };
}

const UNITS = readPhrases("units.tsv");

/** The spellings of ontology/rules/units.tsv that hold in one kind of text, each with its row. */
export const unitsIn = (place: "doses" | "results" | "dates") =>
  UNITS.filter(([, { only }]) => !only || only.includes(place));
