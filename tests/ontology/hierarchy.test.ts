import { expect, it } from "vitest";
import { starterId } from "../../src/ontology/concept.js";
import { createKindTest, createLineage } from "../../src/ontology/hierarchy.js";

// b and c are each other's parents.
const PARENTS = { a: "b", b: "cd", c: "b", d: "e", e: "" };
const concepts = Object.fromEntries(Object.keys(PARENTS).map((name) => [name, { name, codes: [starterId(name)] }]));
const ontology = { parents: ({ name }) => [...PARENTS[name]].map((parent) => concepts[parent]) };

it.each([
  [0, "a"],
  [2, "abcd"],
  [undefined, "abcde"],
])("gives the ancestors within %s links once each, nearest first", (steps, names) => {
  expect(createLineage(ontology, steps)(concepts.a).map(({ name }) => name)).toEqual([...names]);
});

it("finds the kinds of a concept on a cycle, whichever is asked about first", () => {
  const isKind = createKindTest(ontology, ["d"]);
  expect([..."bcde"].map((name) => isKind(concepts[name]))).toEqual([true, true, true, false]);
});

it("takes a name after = without what lies below it", () => {
  const isKind = createKindTest(ontology, ["=d"]);
  expect([concepts.d, concepts.b, null].map(isKind)).toEqual([true, false, false]);
});
