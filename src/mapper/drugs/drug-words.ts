import { cached } from "../../platform/collections.js";
import { loadWordLists } from "../../text/load-phrase-table.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import type { Tokens } from "../../text/tokenize.js";

let lists: ReturnType<typeof loadWordLists> | undefined;
const tables = new Map<string, PhraseTable<string>>();

/** Whether a phrase of a list in ontology/rules/drug-words.tsv starts at any token from `first` to `last`. */
export function says(tokens: Tokens, list: string, first: number, last = first): boolean {
  const phrases = cached(tables, list, () => {
    lists ??= loadWordLists("drug-words.tsv");
    return lists.table(list);
  });
  for (let at = Math.max(first, 0); at <= last; at++) if (phrases.longestAt(tokens, at)) return true;
  return false;
}
