import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { screen } from "../../../src/tasks/run.js";
import { serve } from "../../models/serve.js";
import { writeFiles } from "../../write-files.js";

const protocol = (drugs, question = "Is the patient willing?") => `name: trial
concepts:
  thinners:
    include: [${drugs}]
criteria:
  - { id: THINNER, kind: exclusion, question: On a thinner?, rule: { medication: thinners } }
  - { id: WILLING, kind: inclusion, question: "${question}" }
`;

function setUp() {
  const at = writeFiles({
    "a.txt": "Record date: 2020-01-02\n\nTakes warfarin. She AGREES.",
    "trial.yaml": protocol("warfarin, heparin"),
  });
  const run = (options = {}) =>
    screen([at("a.txt")], { protocol: at("trial.yaml"), out: at("out"), asOf: "2020-02-01", ...options });
  return { at, run, manifest: () => JSON.parse(readFileSync(at("out/manifest.json"), "utf8")) };
}

test("a run records its concept sets, and the next says what changed in them", async () => {
  const { at, run, manifest } = setUp();
  expect((await run()).changes).toEqual([]);
  expect(manifest()).toMatchObject({
    reader: "rules",
    asOf: "2020-02-01",
    conceptSets: { thinners: expect.arrayContaining(["STARTER:warfarin"]) },
  });
  writeFileSync(at("trial.yaml"), protocol("heparin, apixaban"));
  expect((await run()).changes).toEqual(['concept set "thinners" gained 1 (apixaban) and lost 1 (warfarin)']);
  expect((await run()).changes).toEqual([]);
});

test("a changed criterion asks only its own question again", async () => {
  const { at, run, manifest } = setUp();
  const { url, requests } = await serve();
  const options = { model: "m", baseUrl: url, reader: "model" };
  await run(options);
  writeFileSync(at("trial.yaml"), protocol("warfarin, heparin", "Is she keen?"));
  await run(options);
  expect(requests.slice(2).map(({ prompt }) => prompt.split("\n").at(-1))).toEqual(["Question: Is she keen?"]);
  expect(manifest().model).toMatchObject({ name: "m", calls: 1, promptTokens: 100, replayed: { calls: 1 } });
});

test("--as-of is read as people write it, unless it is ambiguous", async () => {
  const { run } = setUp();
  for (const asOf of ["2020-3-25", "3/25/2020", "25 March 2020"]) expect((await run({ asOf })).asOf).toBe("2020-03-25");
  expect((await run({ asOf: "03/04/2020", dateOrder: "dmy" })).asOf).toBe("2020-04-03");
  await expect(run({ asOf: "03/04/2020" })).rejects.toThrow("could be 2020-03-04 or 2020-04-03");
  await expect(run({ asOf: "2020-02-30" })).rejects.toThrow("is not a date");
});

test("bad options for `rag` are refused, even where only the rules read", async () => {
  const { run } = setUp();
  await expect(run({ knowledge: "rag", ragDepth: 0 })).rejects.toThrow("`ragDepth` must be a whole number");
  await expect(run({ knowledge: "rag", embeddingModel: "nowhere" })).rejects.toThrow("nowhere is not a folder");
});

test("a failed verdict's reason reads the same from code and from the command line", async () => {
  const { at, run } = setUp();
  const { url } = await serve();
  await run({ model: "m", baseUrl: url, reader: "model", tokenBudget: 1 });
  const { verdict, reason } = JSON.parse(readFileSync(at("out/verdicts.jsonl"), "utf8").split("\n")[0]);
  expect([verdict, reason]).toEqual(["failed", "the budget of 1 tokens was spent"]);
});
