import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { expect, it } from "vitest";
import { screen } from "../../../src/tasks/run.js";
import { openCohort } from "../../../src/tasks/screening/decisions/open-cohort.js";
import { writeFiles } from "../../write-files.js";

const TRIAL = `name: t
criteria:
  - { id: C0, question: Is it so, kind: inclusion, rule: { mention: diabetes mellitus } }
`;
const SEEN = ["2020-01-05", "Has diabetes."];
const DIED = ["2020-03-01", "Patient expired at 03:15."];

/** Screens one patient's notes, each a date and a text, and gives the row of cohort.csv. */
async function run(notes, { files = {}, ...options } = {}) {
  const rows = notes.map((note, position) => ["p", `n${position}`, ...note]);
  const table = stringify([["patient", "note_id", "date", "text"], ...rows]);
  const at = writeFiles({ "notes.csv": table, "trial.yaml": TRIAL, ...files });
  const { out = at("out") } = options;
  const facts = Object.keys(files).map((name) => at(name));
  await screen([at("notes.csv")], { protocol: at("trial.yaml"), facts, ...options, out });
  return { ...parse(readFileSync(`${out}/cohort.csv`, "utf8"), { columns: true })[0], out };
}

async function reviewed() {
  const { out } = await run([SEEN]);
  const cohort = openCohort(out);
  cohort.decide({ patient: "p", criterion: "C0", verdict: "not met", comment: "phoned her" }, "Ana");
  cohort.close();
  return out;
}

it.each([
  ["possible", "2020-03-02", "BP 120/80."],
  ["possible", "2020-03-10", "BP 120/80. Continue metformin."],
  ["possible", "", "BP 120/80."],
  ["possible", "2020-03-10", "Back from a funeral. Patient reports poor sleep."],
  ["possible", "2020-03-10", "Patient expired at 03:15.\n\nReturn to clinic in a month."],
  ["deceased", "2020-03-10", "DEATH SUMMARY\nAdmitted with sepsis."],
  ["deceased", "2020-04-20", "Sympathy card sent."],
])("a death leaves the patient %s after a note of %j that says %j", async (status, ...later) => {
  expect(await run([SEEN, DIED, later])).toMatchObject({ status });
});

it("is in doubt of an undated death beside other notes", async () => {
  expect(await run([SEEN, ["", DIED[1]]])).toMatchObject({ status: "possible" });
});

it("keeps a reviewed patient in the cohort when a note tells of a death", async () => {
  const row = await run([SEEN, DIED], { out: await reviewed() });
  expect(row).toMatchObject({ status: "possible", C0: "met", overridden: "C0", to_check: "C0" });
});

it("warns when the export records the death of a reviewed patient", async () => {
  const warnings = [];
  const files = { "patients.csv": "patient,death_date\np,2020-03-01\n" };
  const row = await run([SEEN], { out: await reviewed(), files, onWarning: (text) => warnings.push(text) });
  expect([row.status, warnings.join()]).toEqual(["deceased", expect.stringContaining("1 patient with decisions")]);
});
