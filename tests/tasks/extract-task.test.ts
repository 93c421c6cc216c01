import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compare } from "../../src/tasks/compare.js";
import { evaluateTask } from "../../src/tasks/evaluate.js";
import { purge } from "../../src/tasks/purge.js";
import { extractTask } from "../../src/tasks/run.js";
import { letterModel } from "../indexing/letter-model.js";
import { writeFiles } from "../write-files.js";

const read = (path) => readFileSync(path, "utf8");
const rowsOf = (path) => read(path).split("\n").filter(Boolean).map(JSON.parse);
const note = (id, text) => ({ id, patient: `patient-${id}`, text });
const taskWith = (output) => `name: mine\nprompt: Read it.\noutput:\n  ${output}\n`;

function modelSaying(reply) {
  const prompts = [];
  async function complete({ user }) {
    prompts.push(user);
    return { text: JSON.stringify(reply(user)), promptTokens: 1, replyTokens: 1 };
  }
  return { name: "scripted", prompts, complete };
}

test("grounds spans in code points, drops invented ones, and counts a failed note", async () => {
  const at = writeFiles();
  const model = modelSaying((user) => (user.includes("😀") ? { interventions: ["Aspirin", "warfarin"] } : "what?"));
  const notes = [note("1", "😀 <script> aspirin was given."), note("2", "Nothing.")];
  const { summary } = await extractTask("pico", notes, { out: at("out"), model });
  expect(rowsOf(at("out/pico.jsonl"))).toMatchObject([
    { note: "1", value: "aspirin", fields: { label: "interventions" }, spans: [{ start: 11, end: 18 }] },
  ]);
  expect(summary).toMatchObject({
    counts: { notes: 2, rows: 1 },
    dropped: { absent: 1 },
    failedNotes: [{ note: "2" }],
  });
  expect(read(at("out/report.html"))).toContain('&lt;script&gt; <mark class="found">aspirin</mark>');
  expect(read(at("out/manifest.json"))).not.toContain("aspirin");
  for (const name of readdirSync(at("out"))) expect(statSync(at(`out/${name}`)).mode & 0o777).toBe(0o600);

  await extractTask("pico", notes.slice(0, 1), { out: at("out"), model, reportWithoutText: true });
  expect(model.prompts.filter((prompt) => prompt.includes("😀"))).toHaveLength(1);
  expect(read(at("out/report.html"))).not.toContain("aspirin");
});

test.each([
  ["none", /^Text:/],
  ["concepts", /vocabulary found.*: aspirin\n/],
  ["rag", /resemble.*\ndrug: /],
])("the knowledge %s shapes the prompt", async (knowledge, pattern) => {
  const model = modelSaying(() => ({}));
  const at = writeFiles();
  const options = { out: at("out"), model, knowledge, embeddingModel: letterModel() };
  await extractTask("pico", [note("1", "Given aspirin.")], options);
  expect(model.prompts[0]).toMatch(pattern);
});

test("asks about a long note in chunks, and gives a row for each different choice", async () => {
  const at = writeFiles({ "mine.yaml": taskWith("choice: [smoker, not stated]") });
  const model = modelSaying((user) =>
    user.includes("pipe") ? { quote: "a pipe", choice: "Smoker" } : { choice: "not stated" },
  );
  const text = `${Array.from({ length: 300 }, (_, day) => `Seen on day ${day}.`).join(" ")} Smokes a pipe.`;
  await extractTask(at("mine.yaml"), [note("1", text)], { out: at("out"), model });
  expect(model.prompts.length).toBeGreaterThan(2);
  expect(rowsOf(at("out/mine.jsonl"))).toMatchObject([
    { value: "not stated", spans: [] },
    { value: "smoker", spans: [{ text: "a pipe" }] },
  ]);
});

test("a record's fields take the places nearest to its first", async () => {
  const at = writeFiles({ "mine.yaml": taskWith("records: [drug, dose, route]") });
  const model = modelSaying(() => ({ records: [{ drug: "lasix", dose: "20 mg", route: "oral" }, { drug: "iron" }] }));
  await extractTask(at("mine.yaml"), [note("1", "Zocor 20 mg at night, and Lasix 20 mg.")], { out: at("out"), model });
  expect(rowsOf(at("out/mine.jsonl"))).toMatchObject([
    { fields: { drug: "Lasix", dose: "20 mg", route: null }, spans: [{ start: 26 }, { start: 32 }] },
  ]);
});

test("purges the rows of every task in a folder that 0.2.0 let them share", async () => {
  const at = writeFiles();
  const notes = [note("1", "Takes aspirin."), note("2", "Takes aspirin too.")];
  const other = writeFiles();
  await extractTask("pico", notes, { out: other(), model: modelSaying(() => ({ interventions: ["aspirin"] })) });
  await extractTask("medications", notes, { out: at() });
  copyFileSync(other("pico.jsonl"), at("pico.jsonl"));
  rmSync(at(".chartsift.sqlite"));
  for (const name of ["pico", "medications"]) writeFileSync(at(`.chartsift-task-${name}`), "");
  expect(rowsOf(at("medications.jsonl"))[0]).toMatchObject({
    drug: "aspirin",
    status: "active",
    mentions: [{ start: 6, end: 13, text: "aspirin" }],
  });
  await purge(["patient-1"], { runs: [at()] });
  for (const name of ["pico", "medications"]) expect(rowsOf(at(`${name}.jsonl`))).toMatchObject([{ note: "2" }]);
  expect(existsSync(at("report.html"))).toBe(false);
});

test("refuses to write over a file of notes, an unknown task, and a task without its model", async () => {
  const at = writeFiles({ "medications.jsonl": '{"id":"1","text":"Takes aspirin."}\n' });
  const notes = [at("medications.jsonl")];
  await expect(extractTask("medications", notes, { out: at() })).rejects.toThrow("was not written by this job");
  await expect(extractTask("arm", notes, { out: at() })).rejects.toThrow(
    /arms, coreference, entities, codes, inference, pico/,
  );
  await expect(extractTask("pico", notes, { out: at() })).rejects.toThrow("needs `model`");
});

test("a new run, a finished one and an experiment score alike", async () => {
  const cases = ["a", "b", "c"].map((id) => ({
    id,
    text: `Arm ${id} had oral iron.`,
    answer: { interventions: ["oral iron"] },
  }));
  const at = writeFiles({
    "gold.jsonl": cases.map((each) => JSON.stringify(each)).join("\n"),
    "experiment.yaml": "task: custom\nfile: pico\ngold: gold.jsonl\nlimit: 2\narms:\n  - knowledge: [none, concepts]\n",
  });
  const model = modelSaying(() => ({ interventions: ["iron"] }));
  const gold = { gold: at("gold.jsonl"), limit: 2 };
  const { groups } = await evaluateTask("pico", { ...gold, model, out: at("out") });
  expect(groups.at(-1)).toMatchObject({ group: "all", truePositives: 2, precision: 1, recall: 0.5 });
  expect((await evaluateTask("pico", { ...gold, run: at("out") })).groups).toEqual(groups);
  const { comparison } = await compare(at("experiment.yaml"), { out: at("compared"), model });
  expect(comparison.arms.map(({ overall }) => overall.f1.value)).toEqual([groups.at(-1).f1, groups.at(-1).f1]);
  expect(comparison.arms[0].stages["model wrong"]).toBe(2);
});

test.each(["screening", "relations"])("%s has its own options and results, and is no task of rows", async (task) => {
  await expect(extractTask(task, [], { out: writeFiles({})("out") })).rejects.toThrow(`There is no task "${task}"`);
  await expect(evaluateTask(task, { gold: "examples/patients" })).rejects.toThrow(`There is no task "${task}"`);
});
