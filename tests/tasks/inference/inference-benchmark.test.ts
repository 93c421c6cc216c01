import { createTarGzip } from "nanotar";
import { expect, test } from "vitest";
import { compare } from "../../../src/tasks/compare.js";
import { evaluateTask } from "../../../src/tasks/evaluate.js";
import { benchmark } from "../../../src/tasks/inference/inference-benchmark.js";
import { writeFiles } from "../../write-files.js";

test("reads MedNLI, and keeps a premise's pairs together", async () => {
  const line = (pairID, sentence2, gold_label) =>
    JSON.stringify({ pairID, sentence1: "Awake.", sentence2, gold_label });
  const at = writeFiles({ "a.jsonl": `${line("a", " Alive. ", "entailment")}\n${line("b", "Tall.", "neutral")}` });
  const cases = await benchmark.read(at("a.jsonl"));
  expect(cases).toMatchObject([
    { note: { id: "a", patient: "a", text: "Awake.\nHypothesis: Alive." } },
    { note: { id: "b", patient: "a" } },
  ]);
  expect(benchmark.rowsOf(cases[0])).toMatchObject([{ value: "entailment", target: { start: 19, end: 25 } }]);
});

test("reads NLI4CT beside its reports, packed or not", async () => {
  const statement = {
    Section_id: "Results",
    Primary_id: "A",
    Secondary_id: "B",
    Statement: "Same.",
    Label: "Contradiction",
  };
  const gold = { "dev.json": JSON.stringify({ u1: statement }, null, 2) };
  const reports = { "CT json/A.json": '{"Results": ["One", "  Two"]}', "CT json/B.json": '{"Results": ["Three"]}' };
  const packed = await createTarGzip(Object.entries(reports).map(([name, data]) => ({ name, data })));
  const text = "Primary trial, Results:\nOne\nTwo\n\nSecondary trial, Results:\nThree\nHypothesis: Same.";
  for (const beside of [reports, { "trials.tar.gz": packed }]) {
    expect(await benchmark.read(writeFiles({ ...gold, ...beside })("dev.json"))).toMatchObject([
      { note: { id: "u1", patient: "A", text }, label: "contradiction" },
    ]);
  }
  await expect(benchmark.read(writeFiles(gold)("dev.json"))).rejects.toThrow(/beside this file/);
});

test.each([
  ["A.,B.,maybe", /line 2: the label must be/],
  ["A.,,neutral", /line 2: there is no hypothesis/],
])("refuses the row %s", async (row, message) => {
  const at = writeFiles({ "a.csv": `premise,hypothesis,label\n${row}` });
  await expect(benchmark.read(at("a.csv"))).rejects.toThrow(message);
});

test("counts unknown as wrong, in all and by kind", async () => {
  const table = `premise,hypothesis,label,kind
Sodium 120.,Hyponatremia.,entailment,value
Sodium 140.,Hyponatremia.,entailment,value
Awake.,Alive.,entailment,other
Asleep.,Alive.,entailment,other`;
  const { scores } = await evaluateTask("inference", { gold: writeFiles({ "a.csv": table })("a.csv") });
  expect(scores).toMatchObject({
    accuracy: 0.25,
    "macro F1": 0.4,
    "accuracy, majority": 1,
    "share answered": 0.5,
    "accuracy where answered": 0.5,
    "accuracy, value": 0.5,
    "accuracy, other": 0,
  });
});

test("ships a balanced probe, on which readers can be compared", async () => {
  const labels = (await benchmark.read("probe")).map(({ label }) => label);
  for (const label of new Set(labels)) expect(labels.filter((each) => each === label)).toHaveLength(50);
  const at = writeFiles({
    "e.yaml": "task: inference\ngold: probe\nlimit: 20\narms:\n  - {name: rules, reader: rules}\n",
  });
  expect(JSON.stringify(await compare(at("e.yaml"), { out: at("out") }))).toContain("inference, 20 cases");
});
