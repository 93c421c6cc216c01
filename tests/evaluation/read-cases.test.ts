import { expect, test } from "vitest";
import { readCases } from "../../src/evaluation/benchmark.js";

test("joins several paths, with each note once and each id its own", async () => {
  const texts = { a: ["Same.", "First."], b: ["Same.", "Second."] };
  const read = (path) => texts[path].map((text, at) => ({ note: { id: `${at}`, patient: `${at}`, text } }));
  const { notes } = await readCases({ read }, ["a", "b"], { split: "all" });
  expect(notes.map(({ id, text }) => `${id} ${text}`)).toEqual(["0 Same.", "1 First.", "b:1 Second."]);
});
