import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { findDrugs } from "../../../src/tasks/drugs/find-drugs.js";
import { readTimeline } from "../../../src/tasks/timeline/read-timeline.js";
import { chartsift } from "../../cli/chartsift.js";
import { jsonLines, manyRows } from "../../engine/many-patients.js";
import { index } from "../../mapper/tag-text.js";
import { writeFiles } from "../../write-files.js";

const timeline = (...words) => chartsift("timeline", ...words);

const patientWith = (text, date = "2023-09-01") => ({ id: "7", notes: [{ id: "n", date, text }] });
const day = (date) => ({ earliest: date, latest: date });

test("prints a line a patient, with notes and rows in order, code points, and nothing after --as-of", () => {
  const at = writeFiles({
    "notes.csv":
      "id,patient,date,text\na,7,2023-03-01,😀 MI in 2019.\nb,7,2024-01-01,Has asthma.\nc,8,2023-01-01,Well.",
    "labs.csv": "patient,date,test,value,unit\n7,2023-02-01,creatinine,1.4,mg/dL",
  });
  const { stdout, status } = timeline(at("notes.csv"), "--facts", at("labs.csv"), "--as-of", "2023-12-31");
  expect(status).toBe(0);
  expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([
    {
      patient: "7",
      events: [
        { name: "creatinine", firm: true, start: day("2023-02-01"), value: { low: 1.4, high: 1.4, unit: "mg/dL" } },
        {
          name: "myocardial infarction",
          group: "disorder",
          subject: "patient",
          firm: true,
          start: { earliest: "2019-01-01", latest: "2019-12-31" },
          end: null,
          evidence: [{ note: "a", start: 2, end: 4, text: "MI" }],
        },
      ],
    },
    { patient: "8", events: [] },
  ]);
});

test("refuses a date that is none", () => {
  expect(timeline("examples/notes.csv", "--as-of", "2023-02-30").stderr).toMatch(/--as-of.*YYYY-MM-DD/);
});

test.each([
  ["Has asthma.", true],
  ["Takes warfarin.", true],
  ["EGFR mutation negative.", true],
  ["No asthma.", false],
  ["Possible asthma.", false],
  ["Her mother has asthma.", false],
  ["Will start warfarin.", false],
  ["Warfarin frightens her a lot.", false],
])("%j is firm: %s", async (text, firm) => {
  expect((await readTimeline(patientWith(text), { index })).events).toMatchObject([{ firm }]);
});

test("each value of a series is an event, and a row keeps its own start and end", async () => {
  const facts = [
    { file: "f", line: 2, kind: "medication", codes: [], names: ["warfarin"], date: "2023-01-05", end: "2023-04-05" },
  ];
  const { events } = await readTimeline({ ...patientWith("Creatinine 1.2, now 1.8."), facts }, { index });
  expect(events).toMatchObject([
    { name: "warfarin", start: day("2023-01-05"), end: day("2023-04-05") },
    { value: { low: 1.2 } },
    { value: { low: 1.8 } },
  ]);
});

test("findDrugs reads the notes in date order", async () => {
  const notes = [
    { id: "b", date: "2025-06-01", text: "Lisinopril was stopped due to cough." },
    { id: "a", date: "2025-01-01", text: "Start Zestril 10 mg daily for hypertension." },
  ];
  expect(await findDrugs({ id: "1", notes }, { index })).toMatchObject([
    {
      name: "lisinopril",
      status: "discontinued",
      statusNote: "b",
      signature: [
        { type: "Strength", text: "10 mg", note: "a" },
        { type: "Frequency", text: "daily" },
      ],
      reasons: ["hypertension"],
      harms: ["cough"],
    },
  ]);
});

test.each([readTimeline, findDrugs])("errors name the option or field at fault", async (read) => {
  await expect(read(patientWith("Well."), {})).rejects.toThrow("options.index");
  await expect(read(patientWith("Well.", "1/9/2023"), { index })).rejects.toThrow("patient.notes[0].date");
  await expect(read(patientWith(undefined), { index })).rejects.toThrow("patient.notes[0].text");
});

test("a row's misspelt key is refused, and a value makes it a result", async () => {
  const withRow = (row) => ({ id: "7", notes: null, facts: [{ names: ["HbA1c"], date: "2023-01-01", ...row }] });
  await expect(readTimeline(withRow({ end_date: "2023-02-01" }), { index })).rejects.toThrow("facts[0].end_date");
  const { events } = await readTimeline(withRow({ value: 8.1, unit: "%" }), { index });
  expect(events).toMatchObject([{ value: { low: 8.1, high: 8.1 } }]);
});

test("threads and a corpus give the same lines as one thread does from the files", async () => {
  const at = writeFiles({ "notes.jsonl": jsonLines(await manyRows(300)) });
  const linesOf = (...words) => {
    const { status, stdout } = spawnSync(process.execPath, ["dist/cli/main.js", "timeline", ...words], {
      maxBuffer: 2 ** 28,
    });
    expect(status).toBe(0);
    return stdout;
  };
  const alone = linesOf(at("notes.jsonl"), "--threads", "1");
  expect(String(alone).trimEnd().split("\n")).toHaveLength(300);
  expect(linesOf(at("notes.jsonl"), "--threads", "2").equals(alone)).toBe(true);
  chartsift("corpus", "add", at("notes.jsonl"), "--corpus", at("corpus"));
  expect(linesOf(at("corpus")).equals(alone)).toBe(true);
});
