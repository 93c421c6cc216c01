import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileLexicon } from "../../../src/mapper/lexicon/compile-lexicon.js";
import { ENTRY_ROW, ENTRY_SIZE, hasSameKey, readLexicon, writeLexicon } from "../../../src/mapper/lexicon/lexicon.js";
import { createWordReader } from "../../../src/mapper/lexicon/words.js";
import { findTerms } from "../../../src/mapper/matching/find-terms.js";
import { tokenize } from "../../../src/text/tokenize.js";
import { writeFiles } from "../../write-files.js";

const compile = (texts) =>
  compileLexicon({ terms: () => texts.map((text, row) => ({ text, row, kind: "name", curated: false })) });

/** Every match as "first last row". */
function matches(lexicon, text) {
  const tokens = tokenize(text);
  const words = createWordReader({ lexicon })(tokens, 0, tokens.count - 1);
  const { entries } = lexicon;
  return findTerms(lexicon, { tokens, words }).flatMap(({ first, last, entry }) => {
    const rows = new Set();
    for (let at = entry; hasSameKey(entries, at, entry); at += ENTRY_SIZE) rows.add(entries[at + ENTRY_ROW]);
    return [...rows].map((row) => `${first} ${last} ${row}`);
  });
}

function slowMatches(terms, words) {
  const found = [];
  for (let first = 0; first < words.length; first++) {
    for (let last = words.length - 1; last >= first; last--) {
      const phrase = words.slice(first, last + 1).join(" ");
      for (const [row, term] of terms.entries()) if (term.join(" ") === phrase) found.push(`${first} ${last} ${row}`);
    }
  }
  return found;
}

test("finds what a search of every phrase finds, in the same order", () => {
  const word = fc.stringMatching(/^[qz]{1,2}$/);
  const terms = fc.array(fc.array(word, { minLength: 1, maxLength: 4 }), { maxLength: 200, size: "max" });
  const text = fc.array(word, { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(terms, text, fc.constantFrom(" ", "-", "\n"), (terms, words, gap) => {
      const lexicon = compile(terms.map((term) => term.join(" ")));
      expect(matches(lexicon, words.join(gap).toUpperCase())).toEqual(slowMatches(terms, words));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("two words with the same token hash stay apart", () => {
  expect(tokenize("costarring").hashes).toEqual(tokenize("liquid").hashes);
  expect(matches(compile(["liquid"]), "costarring liquid costarring")).toEqual(["1 1 0"]);
});

test("a lexicon comes back from its file, and a cut file is refused", () => {
  const path = writeFiles()("lexicon");
  writeLexicon(compile(["chest pain", "pain"]), path);
  const lexicon = readLexicon(path);
  expect(lexicon.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(matches(lexicon, "chest pain")).toEqual(["0 1 0", "1 1 1"]);
  for (const length of [30, 3, 0]) {
    writeFileSync(path, readFileSync(path).subarray(0, length));
    expect(() => readLexicon(path)).toThrow(/damaged/);
  }
});
