import { expect, test } from "vitest";
import { readGold } from "../../../../src/tasks/screening/scoring/read-gold.js";
import { formatScreeningScores, scoreScreening } from "../../../../src/tasks/screening/scoring/score-screening.js";
import { n2c2Xml } from "../../../input/n2c2-xml.js";
import { writeFiles } from "../../../write-files.js";

const row = (patient, criterion, verdict) => ({ patient, criterion, verdict, reason: "", evidence: [] });

async function score(files, rows) {
  const { labels } = await readGold(writeFiles(files)());
  return scoreScreening(labels, rows, new Set(labels.patients.keys()));
}

test("agrees with the official scorer on a worked example", async () => {
  const criteria = ["ABDOMINAL", "ENGLISH", "HBA1C", ...Array.from({ length: 10 }, (_, at) => `OTHER${at}`)];
  const labels = (...met) => Object.fromEntries(criteria.map((name) => [name, met.includes(name) ? "met" : "not met"]));
  const gold = {
    "1.xml": n2c2Xml([], labels("ENGLISH", "HBA1C", "ABDOMINAL")),
    "2.xml": n2c2Xml([], labels("ENGLISH")),
  };
  const rows = ["1", "2"].flatMap((patient) =>
    Object.entries(labels("ENGLISH", "HBA1C")).map((label) => row(patient, ...label)),
  );
  const lines = formatScreeningScores(await score(gold, rows)).split("\n");
  const figures = (name) =>
    lines
      .find((line) => line.startsWith(`${name} `))
      .split(/ +/)
      .slice(1)
      .map(Number);
  expect(figures("ABDOMINAL")).toEqual([0, 0, 1, 0, 0.5, 1, 0.6667, 0.3333, 0.5]);
  expect(figures("ENGLISH")).toEqual([1, 1, 0, 1, 0, 0, 0, 0.5, 0.5]);
  expect(figures("HBA1C")).toEqual([0.5, 1, 0, 0.6667, 0, 0, 0, 0.3333, 0.5]);
  expect(figures("OTHER0")).toEqual([0, 0, 1, 0, 1, 1, 1, 0.5, 0.5]);
  expect(figures("micro")).toEqual([0.75, 0.75, 0.9545, 0.75, 0.9545, 0.9545, 0.9545, 0.8523, 0.8523]);
  expect(figures("macro")).toEqual([0.1154, 0.1538, 0.8462, 0.1282, 0.8077, 0.8462, 0.8205, 0.4744, 0.5]);
});

test("unknown is not met; failed, not asked and missing are wrong; unclear is not scored", async () => {
  const gold = { "labels.csv": "id,A\n1,not met\n2,met\n3,not met\n4,not met\n5,not met\n6,unclear\n" };
  const verdicts = { 1: "unknown", 2: "unknown", 3: "failed", 4: "not asked", 6: "met", 7: "met" };
  const scores = await score(
    gold,
    Object.entries(verdicts).map(([patient, verdict]) => row(patient, "a", verdict)),
  );
  expect(scores).toMatchObject({ scored: 5, unclear: 1, unanswered: 3 });
  expect(scores.micro).toMatchObject({ truePositives: 0, falsePositives: 3, falseNegatives: 1, trueNegatives: 1 });
  expect(scores.misses.map(({ verdict }) => verdict)).toEqual(["unknown", "failed", "not asked", "missing"]);
});

test("a run that is not of the gold's patients, or answers twice, is refused", async () => {
  const gold = { "labels.csv": "id,A\n1,met\n" };
  await expect(score(gold, [row("2", "A", "met")])).rejects.toThrow("ids are the same");
  await expect(score(gold, [row("1", "A", "met"), row("1", "A", "not met")])).rejects.toThrow("two verdicts");
});
