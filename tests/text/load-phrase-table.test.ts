import { expect, it } from "vitest";
import { loadWordLists, phrasesOf } from "../../src/text/load-phrase-table.js";
import { hashOf } from "../../src/text/tokenize.js";

const dates = loadWordLists("date-words.tsv");

it("writes out the choices in a cell", () => {
  expect(phrasesOf("no {,sign of} | nil|a\\, b")).toEqual(["no", "no sign of", "nil", "a, b"]);
});

it("gathers a list from its rows, each word with its row's value", () => {
  const months = dates.map("month", Number);
  expect(["Jan", "SEPT", "week"].map((word) => months.get(hashOf(word)))).toEqual([1, 9, undefined]);
});

it("names the table when a list is missing, or has a phrase where words are wanted", () => {
  expect(() => dates.set("moon")).toThrow(/date-words.tsv has no list "moon"/);
  expect(() => dates.set("ago")).toThrow(/date-words.tsv: "ago" takes single words, and "out from" is none/);
});
