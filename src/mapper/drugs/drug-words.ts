import { loadWordLists } from "../../text/load-phrase-table.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import type { Tokens } from "../../text/tokenize.js";

let lists: ReturnType<typeof loadWordLists> | undefined;
const tables = new Map<string, PhraseTable<string>>();

function loadTable(list: string): PhraseTable<string> {
  lists ??= loadWordLists("drug-words.tsv");
  const table = lists.table(list);
  tables.set(list, table);
  return table;
}

/** The first phrase of a list in ontology/rules/drug-words.tsv that starts at a token from `first` to `last`. */
export function findPhrase(tokens: Tokens, list: string, first: number, last = first) {
  const phrases = tables.get(list) ?? loadTable(list);
  for (let at = Math.max(first, 0); at <= last; at++) {
    const phrase = phrases.longestAt(tokens, at);
    if (phrase) return { firstToken: at, lastToken: phrase.lastToken };
  }
  return undefined;
}

export const says = (tokens: Tokens, list: string, first: number, last = first): boolean =>
  findPhrase(tokens, list, first, last) !== undefined;
