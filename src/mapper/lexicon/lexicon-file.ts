import { closeSync, fstatSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { rulesPath } from "../../text/load-phrase-table.js";
import { keyOfText, LAYOUT_VERSION, type Lexicon, viewLexicon } from "./lexicon.js";
import { LEXICON_TABLES } from "./word-rules.js";

/** Changes with the layout and with the tables that shape keys. A file written under another must be compiled again. */
export const LEXICON_VERSION =
  LAYOUT_VERSION * 2 ** 32 +
  (keyOfText(LEXICON_TABLES.map((name) => readFileSync(rulesPath(name), "utf8")).join()).high >>> 0);

export function writeLexicon(lexicon: Lexicon, path: string): void {
  writeFileSync(path, new Uint8Array(lexicon.buffer));
}

export function readLexicon(path: string): Lexicon {
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(new SharedArrayBuffer(fstatSync(file).size));
    for (let filled = 0, read = 1; read > 0; filled += read) {
      read = readSync(file, bytes, filled, bytes.length - filled, filled);
    }
    return viewLexicon(bytes.buffer);
  } finally {
    closeSync(file);
  }
}
