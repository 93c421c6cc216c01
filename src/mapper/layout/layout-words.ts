import { loadWordLists } from "../../text/load-phrase-table.js";

export const LAYOUT_WORDS = loadWordLists("layout-words.tsv");
