import { groupBy } from "../../platform/collections.js";
import { readPhrases } from "../../text/load-phrase-table.js";
import { type WordSet, wordMap, wordSet } from "../../text/word-set.js";
import type { Measurement } from "../mention.js";

const LISTS = groupBy(readPhrases("value-words.tsv"), ([, { list }]) => list);

/** The words of a list in ontology/rules/value-words.tsv, which explains each. */
export const valuePhrases = (list: string): string[] => entriesOf(list).map(([word]) => word);

function entriesOf(list: string) {
  const entries = LISTS.get(list);
  if (!entries) throw new Error(`ontology/rules/value-words.tsv has no list "${list}".`);
  return entries;
}

export const valueWords = (list: string): WordSet => wordSet(valuePhrases(list).join(" "));

export function valueMap<Value>(list: string, valueFor: (value: string) => Value): ReadonlyMap<number, Value> {
  return wordMap(Object.fromEntries(entriesOf(list).map(([word, { value }]) => [word, valueFor(value)])));
}

export const LINKS = valueWords("link");
export const GOALS = valueWords("goal");
export const OTHER_SPECIMENS = valueWords("other specimen");
export const FLAGS = valueMap("flag", (flag) => flag as Measurement["flag"]);
