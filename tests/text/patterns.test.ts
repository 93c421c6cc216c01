import fc from "fast-check";
import { expect, test } from "vitest";
import { lex } from "../../src/text/lex.js";
import { compilePatterns, createRowMatcher, holds, rewrite, symbolAt } from "../../src/text/patterns.js";
import { tokenize } from "../../src/text/tokenize.js";

const symbolsOf = (className) => (className === "drug" ? symbolAt(0) : undefined);

test.each([
  ["<nonesuch>", "not defined"],
  ["<drug>?", "no words"],
])("the pattern %s is refused", (pattern, message) => {
  expect(() => compilePatterns([{ name: "Drug", scope: "", pattern }], symbolsOf)).toThrow(message);
});

test("the row matcher agrees with one expression for all rows", () => {
  const sources = ["ab+", "(?<=b)c", "a", "bc|ca(?=a)"];
  const matchRows = createRowMatcher(sources.map((source, row) => ({ name: String(row), scope: "", source })));
  const union = new RegExp(sources.map((source) => `(${source})`).join("|"), "g");
  const property = fc.property(fc.string({ unit: fc.constantFrom(..."abcd"), maxLength: 30 }), (symbols) => {
    const expected = [...symbols.matchAll(union)].map((match) => [match.indexOf(match[0], 1) - 1, match.index]);
    expect(matchRows(symbols).map(({ name, from }) => [Number(name), from])).toEqual(expected);
  });
  fc.assert(property, { seed: 7 });
});

test("the longest reading wins, then the first, and a pattern rewrites the pieces", () => {
  const pieces = lex(tokenize("a b c d"), { firstToken: 0, lastToken: 3 }, (at) => [
    at < 3 ? { role: "word", lastToken: at } : undefined,
    at === 1 ? { role: "pair", lastToken: 2 } : undefined,
    { role: "other", lastToken: at },
  ]);
  expect(holds(pieces, "^ word pair other $")).toBe(true);
  expect(rewrite(pieces, "word? pair (?=other)", () => ({ role: "phrase" }))).toMatchObject([
    { role: "phrase", start: 0, end: 5 },
    { role: "other", start: 6, end: 7 },
  ]);
});
