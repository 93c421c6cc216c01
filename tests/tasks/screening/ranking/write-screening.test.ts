import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { formatScreening } from "../../../../src/tasks/screening/ranking/format-screening.js";
import { screened, writeRun } from "../review/small-run.js";

async function write(results, failures = [], at = undefined) {
  const run = await writeRun(results, { failures, at });
  return { ...run, rows: run.lines("verdicts.jsonl"), cohort: run.table() };
}

test("writes private files, with offsets in code points", async () => {
  const { at, rows, text } = await write([screened("1", "met+,met,unknown")]);
  expect(rows[0]).toEqual({
    patient: "1",
    criterion: "A",
    verdict: "met",
    decidedBy: "rules",
    reason: "because",
    evidence: [
      {
        note: "1-1",
        date: "2091-03-14",
        start: 2,
        end: 12,
        text: "HbA1c 7.2%",
        noteHash: expect.stringMatching(/^[\da-f]{16}$/),
      },
    ],
  });
  expect(text("report.html")).toContain("B? Met if the answer is no.");
  expect(JSON.parse(text("manifest.json"))).toMatchObject({
    formatVersion: 1,
    reader: "rules",
    counts: { eligible: 1 },
  });
  expect(readdirSync(at()).map((name) => statSync(at(name)).mode & 0o777)).toEqual(Array(6).fill(0o600));
});

test("ranks eligible, then possible by unknown inclusions, then ineligible", async () => {
  const { cohort } = await write([
    screened("twice out", "not met+,met,met+"),
    screened("excluded", "met,not asked,met+"),
    screened("two unknown", "unknown,failed,not met"),
    screened("one unknown", "unknown,met,not met"),
    screened("doubtful exclusion", "met,met,unknown+"),
    screened("failed exclusion", "met,met,failed"),
    screened("silent exclusion", "met,met,unknown"),
    screened("clear", "met,met,not met+"),
  ]);
  expect(cohort.map(({ rank, patient, status }) => `${rank} ${patient}: ${status}`)).toEqual([
    "1 silent exclusion: eligible",
    "2 clear: eligible",
    "3 doubtful exclusion: possible",
    "4 failed exclusion: possible",
    "5 one unknown: possible",
    "6 two unknown: possible",
    "7 excluded: ineligible",
    "8 twice out: ineligible",
  ]);
  expect(cohort[7]).toMatchObject({ against: "A | X", record: "complete", A: "not met" });
});

test("a patient with a lost note is neither ruled out nor in, and one with no notes still has a row", async () => {
  const failures = ["out", "in", "gone"].map((patient) => ({ file: "a.csv", patient, reason: "not UTF-8" }));
  const { cohort, rows, summary, text } = await write(
    [screened("out", "not met+,met,met+"), screened("in", "met,met,unknown")],
    failures,
  );
  expect(cohort.map(({ patient, status, record }) => `${patient} ${status} ${record}`)).toEqual([
    "in possible incomplete",
    "gone possible incomplete",
    "out possible incomplete",
  ]);
  expect(rows.every((row) => row.incomplete)).toBe(true);
  expect(rows.at(-1)).toMatchObject({ patient: "gone", verdict: "failed" });
  for (const shown of [formatScreening(summary), text("report.html")]) expect(shown).toContain("read for 3 patients");
});

test("a loss that names no patient casts doubt on every record", async () => {
  const { cohort, summary } = await write([screened("1", "met,met,met+")], [{ file: "a.csv", reason: "cut short" }]);
  expect(cohort[0].record).toBe("may be incomplete");
  expect(formatScreening(summary)).toContain("any record may be incomplete");
});

test("users' text stays text in the page, the spreadsheet and the terminal", async () => {
  const patient = '=cmd("<img src=x>")\u001b[2J';
  const { cohort, text, summary } = await write([screened(patient, "met+,met,met", "<b><script>alert(1)</script>")]);
  expect(cohort[0].patient).toBe(`'${patient}`);
  expect(text("report.html")).not.toMatch(/<script>alert|<img/);
  expect(formatScreening(summary)).not.toContain("\u001b");
});

test("a large cohort gets a short table and a small page that shows the best", async () => {
  const many = Array.from({ length: 3000 }, (_, at) =>
    screened(`p${at}`, at === 2500 ? "met,met,unknown" : "met+,met,met+"),
  );
  const { summary, text, cohort } = await write(many);
  expect(cohort).toHaveLength(3000);
  expect(formatScreening(summary).split("\n").length).toBeLessThan(25);
  expect(text("report.html")).toMatch(/data-row="0">.*>p2500</);
  expect(text("report.html")).toContain("leave out 2,800 patients");
  expect(text("report.html").length).toBeLessThan(1_000_000);
});

test("a run that crashes leaves the earlier results as they were", async () => {
  const { at, text } = await write([screened("1", "met,met,unknown")]);
  const contents = () => readdirSync(at()).map(text);
  const before = contents();
  function* crashing() {
    yield screened("2", "met,met,met+");
    throw new Error("crash");
  }
  await expect(write(crashing(), [], at)).rejects.toThrow("crash");
  expect(contents()).toEqual(before);
});

test("the funnel charges each rejected patient to the first criterion that rules them out", async () => {
  const { summary } = await write(
    [
      "not met,not met,met",
      "met,not met,met",
      "met,met,met",
      "met,met,met",
      "met,unknown,unknown",
      "not met,met,met",
    ].map((verdicts, at) => screened(`p${at}`, verdicts)),
    [{ file: "a.csv", patient: "p5", reason: "cut short" }],
  );
  expect(summary.funnel).toEqual([
    { criterion: "A", removed: 1, remaining: 5, alone: 0, toCheck: 0 },
    { criterion: "B", removed: 1, remaining: 4, alone: 0, toCheck: 1 },
    { criterion: "X", removed: 2, remaining: 2, alone: 2, toCheck: 0 },
  ]);
});

test("the terminal tells a draft's flag from an open question", async () => {
  const { summary } = await write([screened("1", "met+,met,unknown")]);
  const cohort = [{ ...summary.cohort[0], status: "possible", against: ["A"], toCheck: ["A", "B"] }];
  expect(formatScreening({ ...summary, cohort })).toContain("flagged by A; check B");
});

test("a partly read record is told from a lost note by its field, whatever the reasons say", async () => {
  const unread = { file: "labs.csv:2", patient: "1", reason: "a bare code", partlyRead: true };
  const failures = [{ file: "2.txt", patient: "2", reason: "not read: it is locked" }];
  const results = [{ ...screened("1", "met,met,not met"), unread }, screened("2", "met,met,not met")];
  const printed = formatScreening((await writeRun(results, { failures })).summary);
  expect(printed).toContain("Codes or passages could not be read for 1 patient.");
  expect(printed).toContain("Notes could not be read for 1 patient,");
});
