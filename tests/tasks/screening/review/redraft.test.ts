import { readFileSync, rmSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { openCohort } from "../../../../src/tasks/screening/decisions/open-cohort.js";
import { cautions } from "../../../../src/tasks/screening/ranking/summary.js";
import { goldCsv } from "../../../../src/tasks/screening/review/review.js";
import { writeRun } from "./small-run.js";

const [MI, STROKE, DIALYSIS] = ["MI within 6 months", "Stroke within 6 months", "On dialysis"];

/** Screens one patient by criteria given as { id: question }. Every verdict is met, and quotes `text`. */
function screen(questions, { at, text = "A note." } = {}) {
  const criteria = Object.entries(questions).map(([id, question]) => ({
    id,
    kind: id.startsWith("I") ? "inclusion" : "exclusion",
    question: `Is this true of the patient: ${question}?`,
  }));
  const evidence = text ? [{ note: { id: "n", patient: "1", text }, start: 0, end: text.length }] : [];
  const found = { patient: "1", verdict: "met", decidedBy: "rules", reason: "", evidence };
  const verdicts = criteria.map(({ id }) => ({ ...found, criterion: id }));
  return writeRun([{ patient: "1", verdicts }], { at, criteria, hash: JSON.stringify(questions) });
}

function decisionsIn(at) {
  const cohort = openCohort(at());
  const { cohort: standings, counts } = cohort.summary();
  cohort.close();
  return [
    ...standings[0].decisions.map((each) => `${each.criterion} ${each.verdict}${each.isStale ? " flagged" : ""}`),
    ...Array(counts.orphanedDecisions).fill("gone"),
  ];
}

function writeAs020(at) {
  const added = /,"(?:kind|question|replaces)":"[^"]*"/g;
  writeFileSync(at("decisions.jsonl"), readFileSync(at("decisions.jsonl"), "utf8").replace(added, ""));
}

/** 0.2.0 handed nothing on from one store to the next. */
function screenAs020(questions, options) {
  rmSync(options.at("review.sqlite"));
  return screen(questions, options);
}

describe.each([
  ["today's", () => {}],
  ["0.2.0's", writeAs020],
])("with a log in %s form", (_, age) => {
  test.each([
    ["one is put before it", { E1: MI }, { E1: STROKE, E2: MI }, "E2 not met"],
    ["it changes places", { E1: MI, E2: STROKE }, { E1: STROKE, E2: MI }, "E2 not met"],
    ["it is given a name", { E1: MI }, { BRAIN: STROKE, HEART: MI }, "HEART not met"],
    ["it is dropped, and the next moves up", { E1: MI, E2: STROKE }, { E1: STROKE }, "gone"],
    ["a like one moves up", { E1: MI, E2: "MI within 2 years" }, { E1: "MI within 2 years" }, "gone"],
    ["another takes its name", { X: MI, Y: STROKE }, { X: STROKE }, "gone"],
    ["names shift", { X: MI, Y: STROKE }, { X: DIALYSIS, Z: STROKE }, "gone"],
    ["another takes its number", { E1: MI }, { E1: STROKE }, "gone"],
    ["another type takes its number", { E1: "Type 1 diabetes" }, { E1: "Type 2 diabetes" }, "gone"],
    ["another virus takes its number", { E1: "Hepatitis A" }, { E1: "Hepatitis B" }, "gone"],
    ["its opposite takes its number", { E1: "Age < 18" }, { E1: "Age > 80" }, "gone"],
    ["it becomes an inclusion", { E1: MI }, { I1: MI, E1: STROKE }, "gone"],
    ["it is dropped, and its twin stays", { E1: MI, E2: MI }, { E2: MI }, "gone"],
    ["its window changes", { E1: MI }, { E1: "MI in the past 2 years" }, "E1 not met flagged"],
    ["its limits change", { E1: "HbA1c 7-10%" }, { E1: "HbA1c 6.5 to 9.5%" }, "E1 not met flagged"],
    ["it is reworded under its name", { HEART: MI }, { HEART: "A recent infarct" }, "HEART not met flagged"],
  ])("a decision keeps to its criterion when %s", async (_, before, after, expected) => {
    const { at, decide, text } = await screen(before);
    decide(["1", Object.keys(before)[0], "not met"]);
    age(at);
    const log = text("decisions.jsonl");
    for (const _ of ["first", "second"]) {
      await screen(after, { at });
      expect(decisionsIn(at)).toEqual([expected]);
    }
    expect(text("decisions.jsonl")).toBe(log);
  });

  test("added words are a rewording only on the same quotes", async () => {
    const { at, decide } = await screen({ E1: "Hypertension" });
    decide(["1", "E1", "not met"]);
    age(at);
    await screen({ E1: "Pulmonary hypertension" }, { at, text: "Another note." });
    expect(decisionsIn(at)).toEqual(["gone"]);
  });

  test("a decision follows its criterion through changed evidence, a draft without it, and back", async () => {
    const { at, decide, table, text } = await screen({ E1: MI, E2: STROKE });
    decide(["1", "E1", "not met"], ["1", "E2", "met"], ["1", "E2", null]);
    age(at);
    await screen({ E1: DIALYSIS, E2: MI }, { at, text: "Another note." });
    expect(decisionsIn(at)).toEqual(["E2 not met flagged"]);
    const { summary } = await screen({ E1: DIALYSIS }, { at });
    expect(table()[0]).toMatchObject({ status: "ineligible", E1: "met", overridden: "", evidence_changed: "" });
    expect(cautions(summary).join()).toContain("no longer found in the protocol: 1 decision");
    expect(text("report.html")).toContain("no longer found in the protocol");
    decide(["1", "E1", "unknown"]);
    const last = await screen({ E1: STROKE, E2: DIALYSIS, E3: MI }, { at });
    expect(table()[0]).toMatchObject({ against: "E1", overridden: "E2 | E3" });
    expect(goldCsv(last.summary.cohort)).toMatch(/\n1,E2,unknown,.*\r?\n1,E3,not met,/);
  });

  test("what was decided again or withdrawn after a rewording does not come back", async () => {
    const { at, decide } = await screen({ E1: MI, E2: STROKE });
    decide(["1", "E1", "not met"], ["1", "E2", "not met"]);
    age(at);
    await screen({ E1: "MI within 3 months", E2: "Stroke within 3 months" }, { at });
    decide(["1", "E1", "met"], ["1", "E2", null]);
    await screen({ E1: STROKE, E2: DIALYSIS, E3: "MI within 3 months" }, { at });
    expect(decisionsIn(at)).toEqual(["E3 met"]);
  });
});

test.each([
  ["the same quotes", "A note.", "A note.", "E2 not met"],
  ["a record that was silent", "", "A note.", "E2 not met flagged"],
  ["nothing, once its quotes have changed", "A note.", "Another note.", "gone"],
])("where 0.2.0 itself ran the new draft, a criterion is told by %s", async (_, before, after, expected) => {
  const { at, decide } = await screen({ E1: MI }, { text: before });
  decide(["1", "E1", "not met"]);
  writeAs020(at);
  const redraft = { I1: MI, E1: STROKE, E2: MI };
  await screenAs020(redraft, { at, text: after });
  expect(decisionsIn(at)).toEqual([expected]);
  await screen(redraft, { at, text: "A later note." });
  expect(decisionsIn(at)).toEqual([expected === "gone" ? "gone" : "E2 not met flagged"]);
});

test.each([
  ...["hba1c", "DM2", "CD4", "COVID-19", "HER2"].map((id) => [id, `${id} not met flagged`]),
  ...["I3", "E12", "inc-2", "excl_4a", "C7", "criterion-1", "EC2.1", "4"].map((id) => [id, "gone"]),
])("a reworded criterion keeps its decision only if its id, %s, is a name", async (id, expected) => {
  const { at, decide } = await screen({ [id]: "Diabtes" });
  decide(["1", id, "not met"]);
  await screen({ [id]: "Diabetes" }, { at });
  expect(decisionsIn(at)).toEqual([expected]);
});

test("a store from a later version is not taken for a damaged one", async () => {
  const { at, decide } = await screen({ E1: MI });
  decide(["1", "E1", "not met"]);
  new Database(at("review.sqlite")).exec("PRAGMA user_version = 99").close();
  await expect(screen({ E1: STROKE }, { at })).rejects.toThrow("from a later Chartsift");
});

test.each(["DELETE FROM run", "DROP TABLE records"])("a store stops no re-run after %s", async (damage) => {
  const { at, decide } = await screen({ E1: MI });
  decide(["1", "E1", "not met"]);
  new Database(at("review.sqlite")).exec(damage).close();
  await screen({ E1: STROKE, E2: MI }, { at });
  expect(decisionsIn(at)).toEqual(["E2 not met"]);
});

test("a damaged store stops no re-run, and the log alone says where a decision belongs", async () => {
  const { at, decide } = await screen({ E1: MI });
  decide(["1", "E1", "not met"]);
  writeFileSync(at("review.sqlite"), "not a database, nor anything like one");
  await screen({ E1: STROKE, E2: MI }, { at });
  expect(decisionsIn(at)).toEqual(["E2 not met"]);
});
