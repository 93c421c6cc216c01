import { expect, test } from "vitest";
import { stageOfUntagged } from "../../../src/evaluation/compare/stage.js";
import { openIndex } from "../../../src/indexing/open-index.js";
import { cutHints } from "../../../src/tasks/drugs/relations-experiment.js";

test("hints are cut between entries", async () => {
  const hints = async () => ({ kind: "rag", text: "\ndrug: aspirin; folic acid\nlab: sodium" });
  const cut = async (limit) => (await cutHints(hints, limit)({})).text;
  expect(await cut(6)).toBe("\ndrug: aspirin");
  expect(await cut(7)).toBe("\ndrug: aspirin; folic acid");
  expect(await cut(99)).toBe((await hints()).text);
});

test("a term that the ontology has was not tagged, and any other is not in the ontology", async () => {
  const { mapper, close } = await openIndex();
  const stageOf = (text) => stageOfUntagged([text], mapper, ({ group }) => group === "drug");
  expect([stageOf("low-dose aspirin"), stageOf("zorblax"), stageOf("asthma")]).toEqual([
    "not tagged",
    "not in the ontology",
    "not in the ontology",
  ]);
  close();
});
