import { starterId } from "../../ontology/concept.js";
import { allLabs, type Lab } from "../../ontology/labs.js";
import { loadWordLists } from "../../text/load-phrase-table.js";
import type { Measurement } from "../mention.js";

/** The lists of ontology/rules/value-words.tsv, which explains each. */
export const {
  phrases: valuePhrases,
  set: valueWords,
  map: valueMap,
  table: valueTable,
  anyOf,
} = loadWordLists("value-words.tsv");

export const LINKS = valueWords("link");
export const GOALS = valueWords("goal");
export const FLAGS = valueMap("flag", (flag) => flag as Measurement["flag"]);

/** Whether a test is one of those named. */
export function isOneOf(names: readonly string[]): (lab: Lab) => boolean {
  let labs: Set<Lab | undefined> | undefined;
  return (lab) => {
    labs ??= new Set(names.map((name) => allLabs().get(starterId(name))));
    return labs.has(lab);
  };
}

export const testsListed = (list: string) => isOneOf(valuePhrases(list));
