import { expect, test } from "vitest";
import { openIndex } from "../../../src/indexing/open-index.js";
import { allLabs } from "../../../src/ontology/labs.js";
import { openTask } from "../../../src/tasks/inference/inference-task.js";
import { pairNote, splitPair } from "../../../src/tasks/inference/pair.js";
import { readAbnormalValues } from "../../../src/tasks/inference/rules/judge-results.js";
import { readWithReplies } from "../read-with-replies.js";

const index = await openIndex();
const task = await openTask(index, {});
const read = (premise, hypothesis, context = {}) =>
  task.read(index.mapper.tag(pairNote("1", premise, hypothesis)), { isCascade: false, ...context });

test.each([
  ["Glucose 25 mg/dL.", "She is hypoglycemic.", "entailment"],
  ["Glucose 28 mmol/L.", "She is hypoglycemic.", "contradiction"],
  ["Glucose 28.", "She is hypoglycemic.", null],
  ["Calcium 8.9", "He has hypercalcemia.", "contradiction"],
  ["Calcium 8.9", "He doesn't have hypercalcemia.", "entailment"],
  ["Calcium 10.3 (8.4-10.1)", "He has hypercalcemia.", "entailment"],
  ["Temp 39.4 C.", "He is afebrile.", "contradiction"],
  ["Temp 99.9 F.", "He has a fever.", null],
  ["Hemoglobin 12.8.", "The patient is anemic.", null],
  ["Potassium 2.8, then 4.1.", "She has hypokalemia.", null],
  ["Hypokalemia, on supplements. Potassium 4.1.", "She has hypokalemia.", null],
  ["Potassium 2.8.", "Her hypokalemia is from diuretics.", null],
  ["Her sister's potassium was 2.8.", "She has hypokalemia.", null],
  ["Sodium 140.", "The sodium is normal.", "entailment"],
  ["Sodium 150.", "The sodium is within normal limits.", "contradiction"],
  ["Ferritin is low.", "Ferritin is elevated.", "contradiction"],
  ["Potassium 5.5.", "The potassium is 5.5 or more.", "entailment"],
  ["Potassium 5.5.", "The potassium is above 5.5.", "contradiction"],
  ["Weight 220 lb.", "Weight is between 90 and 110 kg.", "entailment"],
  ["Ejection fraction > 50%.", "The ejection fraction is over 60%.", "neutral"],
  ["Target HbA1c 7%.", "The HbA1c is under 8%.", null],
  ["Creatinine 3.0, up from 1.2.", "The creatinine has fallen.", "contradiction"],
  ["A 45-year-old man.", "He is older than 50.", "contradiction"],
  ["A 6-month-old girl.", "She is under a year old.", "entailment"],
  ["Splenectomy in 2001. Sepsis in 2008.", "The sepsis came after the splenectomy.", "entailment"],
  ["Splenectomy in 2001. Sepsis in 2008.", "The sepsis was before 2005.", "contradiction"],
  ["Sepsis before 2008.", "The sepsis was after 2005.", null],
  ["Splenectomy in 2001. Sepsis 3 years ago.", "The sepsis came after the splenectomy.", null],
  ["Splenectomy 9 years ago. Sepsis 3 years ago.", "The sepsis preceded the splenectomy.", "contradiction"],
  ["Splenectomy in 2001. No sepsis in 2008.", "The sepsis came after the splenectomy.", null],
  ["Nausea started after the headache.", "The headache was before the nausea.", "entailment"],
  ["Fatigue for 12 months.", "The fatigue has lasted more than a year.", "contradiction"],
  ["Fatigue for 5 weeks.", "Fatigue for at least 30 days.", "entailment"],
  ["Fatigue for 5 weeks.", "Fatigue for 2 weeks.", null],
])("%s / %s: %s", async (premise, hypothesis, value) => {
  expect(await read(premise, hypothesis)).toMatchObject([{ value, source: "rules" }]);
});

test("quotes the premise, and points at the hypothesis", async () => {
  const [{ spans, target }] = await read("Seen today. Sodium 120.", "Hyponatremia.");
  expect([spans, target]).toEqual([[{ start: 12, end: 22 }], { start: 36, end: 49 }]);
});

test("names only conditions and tests that the vocabulary has", () => {
  for (const { condition, tests } of readAbnormalValues()) {
    expect(index.ontology.conceptById(condition), condition).toBeDefined();
    for (const id of tests) expect(allLabs().get(id)?.normal, id).toBeDefined();
  }
});

test("splits a pair at its last line, whatever either side holds", () => {
  const note = pairNote("1", "A.\nHypothesis: B.", " C\nHypothesis: D ");
  const { premise, hypothesis } = splitPair(note);
  expect([premise, hypothesis].map(({ start, end }) => note.text.slice(start, end))).toEqual([
    "A.\nHypothesis: B.",
    "C Hypothesis: D",
  ]);
  for (const text of ["", "Plain.", "A.\nHypothesis: ", "A.\nHypothesis: B.\nC."]) {
    expect(splitPair({ text })).toBeUndefined();
  }
});

test.each([
  ["**Entailment**", "entailment"],
  ["Answer: neutral, as there is no contradiction", "neutral"],
  ["The premise contradicts it.", "contradiction"],
  ["It does not entail it.", null],
  ["", null],
])("reads the reply %j as %s", async (reply, value) => {
  const { text } = pairNote("1", "She walks daily", "She is bedbound.");
  const { rows, prompts, failures } = await readWithReplies(openTask, text, [reply]);
  expect(rows).toMatchObject([{ value, source: "model" }]);
  expect(failures).toHaveLength(value ? 0 : 1);
  expect(prompts[0]).toMatch(/^Premise: She walks daily\n\nHypothesis: She is bedbound.\n\n[^:]*$/);
});

test.each([
  [["neutral", "entailment", "neutral"], "entailment"],
  [["contradiction", "entailment"], null],
  [["neutral"], null],
  [["neutral", "?"], null],
])("joins the answers %j about a long premise as %s", async (replies, value) => {
  const { text } = pairNote("1", "She walked in the park today. ".repeat(500), "She walks.");
  expect((await readWithReplies(openTask, text, replies)).rows).toMatchObject([{ value }]);
});

test("a cascade asks only what the rules leave unknown", async () => {
  const context = { isCascade: true, ask: { around: async () => "neutral" } };
  expect(await read("Sodium 120.", "Hyponatremia.", context)).toMatchObject([{ value: "entailment", source: "rules" }]);
  expect(await read("Sodium 120.", "She is tall.", context)).toMatchObject([{ value: "neutral", source: "model" }]);
});
