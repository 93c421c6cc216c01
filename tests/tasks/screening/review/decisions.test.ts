import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { purgeRun } from "../../../../src/engine/folder/purge-run.js";
import { withResultFolder } from "../../../../src/engine/folder/result-folder.js";
import { auditOf } from "../../../../src/tasks/screening/decisions/audit.js";
import { openCohort } from "../../../../src/tasks/screening/decisions/open-cohort.js";
import { files } from "../../../../src/tasks/screening/screening-files.js";
import { chartsift } from "../../../cli/chartsift.js";
import { CRITERIA, screened, writeRun } from "./small-run.js";

const two = (text) => [screened("1", "met,met,unknown"), screened("2", "not met+,met,unknown", text)];

test("decisions are logged, survive a re-run and change the standing, but not the run's verdicts", async () => {
  const { at, decide, lines, table } = await writeRun(two());
  decide(["2", "A", "met", "typo in the note"], ["1", "X", "met"], ["1", "B", "met"], ["1", "A", "unknown"]);
  decide(["1", "A", null]);
  expect(lines("decisions.jsonl").map(({ action }) => action)).toEqual([
    "override",
    "override",
    "confirm",
    "override",
    "withdraw",
  ]);
  expect(lines("decisions.jsonl")[0]).toMatchObject({
    was: "not met",
    by: "Ana",
    protocolHash: "abc",
    comment: "typo in the note",
  });
  expect(statSync(at("decisions.jsonl")).mode & 0o777).toBe(0o600);
  await writeRun(two().reverse(), { at, hash: "another" });
  expect(table()).toMatchObject([
    { patient: "2", status: "eligible", A: "met", overridden: "A", evidence_changed: "" },
    { patient: "1", status: "ineligible", A: "met", against: "X", confirmed: "B", overridden: "X" },
  ]);
  expect(lines("verdicts.jsonl")[0]).toMatchObject({ patient: "2", verdict: "not met" });
});

test.each([
  ["note", two("😀 HbA1c 9.9%"), CRITERIA],
  ["question", two(), [{ ...CRITERIA[0], question: "Another?" }, ...CRITERIA.slice(1)]],
])("an override is flagged and settles nothing once the %s has changed", async (_, results, criteria) => {
  const { at, decide, table } = await writeRun(two());
  decide(["2", "A", "met"]);
  const { summary } = await writeRun(results, { at, criteria });
  expect(table()[1]).toMatchObject({
    patient: "2",
    status: "possible",
    A: "not met",
    to_check: "A",
    evidence_changed: "A",
  });
  expect(summary.counts.staleDecisions).toBe(1);
});

test("an old decision rules nobody out against new evidence", async () => {
  const { at, decide, table } = await writeRun(two());
  decide(["2", "A", "not met"]);
  await writeRun([screened("2", "met+,met,unknown", "😀 HbA1c 8.0%")], { at });
  expect(table()[0]).toMatchObject({ status: "possible", evidence_changed: "A" });
});

test("a person can rule out by a draft or at-visit criterion, and despite a lost note", async () => {
  const criteria = [{ ...CRITERIA[0], reviewed: false }, { ...CRITERIA[1], atVisit: true }, CRITERIA[2]];
  const results = [
    screened("draft", "not met+,not asked,unknown"),
    screened("visit", "met,not asked,unknown"),
    screened("lost", "met,not asked,met+"),
  ];
  const options = { criteria, failures: [{ file: "a.csv", patient: "lost", reason: "cut short" }] };
  const { at, decide, summary } = await writeRun(results, options);
  expect(summary.counts.ineligible).toBe(0);
  decide(["draft", "A", "not met"], ["visit", "B", "not met"], ["lost", "X", "met"]);
  expect((await writeRun(results, { ...options, at })).summary.counts.ineligible).toBe(3);
});

test("a line that a crash cut short costs no other decision, and is reported", async () => {
  const { at, decide } = await writeRun(two());
  decide(["1", "A", "met"]);
  appendFileSync(at("decisions.jsonl"), '{"formatVersion":1,"pat');
  decide(["2", "A", "met"]);
  expect((await writeRun(two(), { at })).summary.counts).toMatchObject({ decisions: 2, unreadableDecisions: 1 });
});

test("exported labels are scored by evaluate, without those whose evidence has changed", async () => {
  const results = (text) => [...two(text), screened("=1+1", "met,not met,unknown")];
  const { at, decide, text } = await writeRun(results());
  decide(["2", "A", "met"], ["=1+1", "A", "met"], ["=1+1", "B", "met"], ["1", "X", "unknown"]);
  await writeRun(results("😀 other"), { at });
  expect(chartsift("review", at(), "--export-gold", at("gold.csv")).stderr).toContain("evidence has changed: 1");
  expect(text("gold.csv")).toContain("\n'=1+1,A,met,confirm,Ana,");
  const scores = JSON.parse(
    chartsift("evaluate", "screening", "--gold", at("gold.csv"), "--run", at(), "--json").stdout,
  );
  expect(scores).toMatchObject({ scored: 2, unanswered: 0, misses: [{ patient: "=1+1", criterion: "B" }] });
});

test("an audit counts only the unbroken run of checked patients", async () => {
  const ids = ["upheld", "missed", "half done", "skipped to"];
  const { at, decide } = await writeRun(ids.map((id) => screened(id, "not met+,not met+,unknown")));
  decide(["upheld", "B", "not met"], ["half done", "A", "met"]);
  for (const id of ["missed", "skipped to"]) decide([id, "A", "met"], [id, "B", "unknown"]);
  const cohort = openCohort(at());
  expect(cohort.rejected).toEqual(ids);
  expect(auditOf(ids.map(cohort.standing), { rejected: 100, seed: "1" })).toMatchObject({
    checked: 2,
    missed: 1,
    next: "half done",
    result: { estimate: 50 },
  });
  cohort.close();
});

test("erasing leaves no byte of a patient, and keeps the others' decisions", async () => {
  const results = Array.from({ length: 300 }, (_, at) => screened(`p${at}`, "met+,met,met"));
  results.splice(1, 0, screened("gone-1", "met+,met,unknown", `😀 ${"gone-text ".repeat(5000)}`));
  const { at, decide, table } = await writeRun(results, {
    deceased: [{ patient: "gone-2", file: "a.csv", line: 2 }],
    failures: [{ file: "a.csv", patient: "gone-3", reason: "cut short" }],
  });
  decide(["gone-1", "A", "met", "gone-comment"], ["p7", "X", "not met"]);
  appendFileSync(at("decisions.jsonl"), '{"formatVersion":1,"patient":"gone-1","comm');
  const gone = new Set(["gone-1", "gone-2", "gone-3"]);
  await withResultFolder(at(), undefined, (folder) => purgeRun(folder, gone, { tasks: [files], named: gone }));
  expect(readdirSync(at()).filter((name) => readFileSync(at(name)).includes("gone-"))).toEqual([]);
  expect(table()).toHaveLength(300);
  expect(table()[0]).toMatchObject({ rank: "1", patient: "p7", overridden: "X" });
});

test("a missing, damaged or later store is refused with the cause", async () => {
  const { at } = await writeRun(two());
  expect(chartsift("review", at("nowhere"))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("has no review.sqlite"),
  });
  new Database(at("review.sqlite")).exec("PRAGMA user_version = 2").close();
  expect(() => openCohort(at())).toThrow("from a later Chartsift");
  writeFileSync(at("review.sqlite"), "not a database, nor anything like one");
  expect(() => openCohort(at())).toThrow("cannot be read");
});

test("the ranking and totals that decisions leave are those that reopening gives", async () => {
  const kinds = ["met,met,unknown", "met,unknown,unknown", "not met,met,unknown", "not met,met,met"];
  const { at } = await writeRun(Array.from({ length: 40 }, (_, id) => screened(`p${id}`, kinds[id % 4])));
  const live = openCohort(at());
  for (let turn = 0; turn < 60; turn++) {
    const verdict = ["met", "not met", "unknown", null][turn % 4];
    live.decide({ patient: `p${(turn * 7) % 39}`, criterion: CRITERIA[turn % 3].id, verdict, comment: "" }, "Ana");
  }
  const reopened = openCohort(at());
  const order = reopened.standings().map(({ patient }) => patient);
  expect(live.summary().cohort.map(({ patient }) => patient)).toEqual(order);
  expect(live.summary()).toMatchObject({ counts: reopened.summary().counts, funnel: reopened.summary().funnel });
  expect(order.map(live.rank)).toEqual(order.map((_, place) => place + 1));
  for (const cohort of [live, reopened]) cohort.close();
});
