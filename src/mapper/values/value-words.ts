import { starterId } from "../../ontology/concept.js";
import { allLabs, type Lab } from "../../ontology/labs.js";
import { loadWordLists, phrasesOf } from "../../text/load-phrase-table.js";
import { PhraseTable } from "../../text/phrase-table.js";
import type { Tokens } from "../../text/tokenize.js";
import type { Measurement } from "../mention.js";

/** The lists of ontology/rules/value-words.tsv, which explains each. */
const lists = loadWordLists("value-words.tsv");
export const { phrases: valuePhrases, set: valueWords, map: valueMap, table: valueTable, anyOf } = lists;

export const LINKS = valueWords("link");
export const COPULAS = valueWords("copula");
export const NEW_CLAUSE = valueWords("new clause");
export const NOT = valueWords("not");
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

/** For a list whose last column names the tests that a phrase holds for. Gives the phrase's last token. */
export function phrasesForTests(list: string) {
  const table = new PhraseTable<(lab: Lab) => boolean>();
  for (const [phrase, tests] of lists.entries(list)) table.add(phrase, tests ? isOneOf(phrasesOf(tests)) : () => true);
  return (tokens: Tokens, at: number, lab: Lab, limit?: number): number | undefined => {
    const found = table.longestAt(tokens, at, limit);
    return found?.values.some((holdsFor) => holdsFor(lab)) ? found.lastToken : undefined;
  };
}
