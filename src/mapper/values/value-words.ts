import { loadWordLists } from "../../text/load-phrase-table.js";
import type { Measurement } from "../mention.js";

/** The lists of ontology/rules/value-words.tsv, which explains each. */
export const { phrases: valuePhrases, set: valueWords, map: valueMap, anyOf } = loadWordLists("value-words.tsv");

export const LINKS = valueWords("link");
export const GOALS = valueWords("goal");
export const OTHER_SPECIMENS = valueWords("other specimen");
export const FLAGS = valueMap("flag", (flag) => flag as Measurement["flag"]);
