import { expect, test } from "vitest";
import { screen } from "../../../src/tasks/run.js";
import { completion, serve } from "../../models/serve.js";
import { writeFiles } from "../../write-files.js";

const [DIABETES, CONCEPTS] = ["{ mention: diabetes mellitus }", "concepts: [diabetes mellitus]"];

async function oldRecord(question, fields) {
  const trial = (now) =>
    `name: t\nnow: ${now}\ncriteria:\n  - { id: A, kind: inclusion, question: "${question}", ${fields} }\n`;
  const at = writeFiles({
    "notes.csv": "patient,note_id,date,text\np,n,2012-05-01,A 60-year-old man with diabetes on metformin. HbA1c 8%.\n",
    "automatic.yaml": trial("automatic"),
    "as-of.yaml": trial("as-of"),
  });
  const { url, requests } = await serve(() => completion('{"sentences":[1],"answer":"yes"}'));
  const common = { out: at("out"), model: "m", baseUrl: url, reader: "model" };
  const run = (options, now = "automatic") =>
    screen([at("notes.csv")], { ...common, protocol: at(`${now}.yaml`), ...options });
  return { run, requests };
}

test.each([
  [1, "Diabetes?", `rule: ${DIABETES}`],
  [1, "HbA1c over 7?", "rule: { measurement: HbA1c, min: 7 }"],
  [1, "Does the patient have diabetes?", CONCEPTS],
  [2, "Diabetes?", "rule: { mention: diabetes mellitus, current: true }"],
  [2, "HbA1c over 7?", "rule: { measurement: HbA1c, min: 7, within: 3 months }"],
  [2, "Either?", `rule: { any: [${DIABETES}, { not: { age: { max: 75 } } }] }`],
  [2, "Metformin?", "rule: { medication: metformin }"],
  [2, "Diabetes found in the past 6 months?", `rule: ${DIABETES}`],
  [2, "Newly found diabetes?", CONCEPTS],
  [2, "Uncontrolled diabetes?", CONCEPTS],
  [2, "Metformin?", "concepts: [metformin]"],
  [2, "In hospital?", ""],
])("an old record costs %i calls for %j with %j, as a dry run says", async (calls, question, fields) => {
  const { run, requests } = await oldRecord(question, fields);
  const dry = await run({ dryRun: true });
  await run();
  expect([dry.model.calls, requests.length]).toEqual([calls, calls]);
});

test("a run that asked only as of today replays offline, where the date cannot matter", async () => {
  const { run } = await oldRecord("Does the patient have diabetes?", CONCEPTS);
  await run({}, "as-of");
  const { model } = await run({ offline: true });
  expect([model.replayed.calls, model.failures]).toEqual([1, {}]);
});
