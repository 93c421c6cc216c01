import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exportGold, extractRelations, extractTask, screen } from "../../dist/index.js";
import { followCohort } from "../../dist/tasks/screening/review/review.js";
import { writeFiles } from "../write-files.js";

const table = (...ids) =>
  `patient,id,date,text\n${ids.map((id) => `${id},n${id},2025-06-01,Takes aspirin 81 mg.\n`).join("")}`;

function setUp(files = {}) {
  const at = writeFiles({ "notes.csv": table(1, 2, 3, 4), ...files });
  const text = (name) => readFileSync(at(name), "utf8");
  const run = (notes = "notes.csv", options = {}) =>
    screen([at(notes)], { protocol: "n2c2-2018", out: at("out"), ...options });
  async function decide(patient, onWarning) {
    const followed = followCohort(at("out"), onWarning);
    followed.decide({ patient, criterion: "HBA1C", verdict: "met", comment: "" }, "ann");
    await followed.close();
  }
  return { at, text, run, decide };
}

test("two runs into one folder take turns, and leave one's files whole", async () => {
  const { at, text, run } = setUp({ "other.csv": table(8, 9) });
  await Promise.all([run(), run("other.csv")]);
  const { patients } = JSON.parse(text("out/manifest.json")).counts;
  expect(text("out/cohort.csv").trim().split("\n")).toHaveLength(patients + 1);
  expect(text("out/verdicts.jsonl").trim().split("\n")).toHaveLength(patients * 13);
  expect(readdirSync(at("out")).join()).not.toContain("partial");
});

test("a run is refused while a long one has its folder", async () => {
  const { run } = setUp();
  let second = null;
  const model = {
    name: "slow",
    async complete() {
      second ??= run().catch((error) => error.message);
      await second;
      return { text: '{"answer":"not stated"}', promptTokens: 1, replyTokens: 1 };
    },
  };
  await run("notes.csv", { model, reader: "model" });
  expect(await second).toContain("Another run is using");
});

test("two reviewers' rankings both reach cohort.csv", async () => {
  const { text, run, decide } = setUp();
  await run();
  const warnings = [];
  await Promise.all(["1", "2"].map((patient) => decide(patient, (warning) => warnings.push(warning))));
  expect([text("out/cohort.csv").match(/,HBA1C,$/gm).length, warnings]).toEqual([2, []]);
  await run();
});

test.each(["medications.csv", "relations.jsonl", "manifest.json", "report.html", "n1.txt"])(
  "a hospital's own %s is not replaced",
  async (name) => {
    const { at, text } = setUp({ [`export/${name}`]: "ours" });
    const run = extractRelations([at("notes.csv")], { out: at("export"), formats: ["brat"] });
    await expect(run).rejects.toThrow(name);
    expect([readdirSync(at("export")), text(`export/${name}`)]).toEqual([[name], "ours"]);
  },
);

test("a corrected annotation stops a re-run, also in a copy of the folder, until it is moved away", async () => {
  const { at, text } = setUp();
  const run = (out) => extractRelations([at("notes.csv")], { out: at(out), formats: ["brat"] });
  await run("out");
  cpSync(at("out"), at("copy"), { recursive: true });
  await run("copy");
  writeFileSync(at("copy/n2.ann"), text("copy/n2.ann").replace("Strength", "Duration"));
  await expect(run("copy")).rejects.toThrow("n2.ann has been changed");
  expect(text("copy/n2.ann")).toContain("Duration");
  rmSync(at("copy/n2.ann"));
  await run("copy");
});

test("a cohort table that someone has added to is replaced by neither a run nor a review", async () => {
  const { at, text, run, decide } = setUp();
  await run();
  appendFileSync(at("out/cohort.csv"), "rang 1 on Monday\n");
  await expect(run()).rejects.toThrow("cohort.csv has been changed");
  const warnings = [];
  await decide("1", (warning) => warnings.push(warning));
  expect([text("out/cohort.csv"), warnings.join()]).toEqual([
    expect.stringContaining("Monday"),
    expect.stringContaining("decisions are saved"),
  ]);
});

test("one job does not replace another's manifest", async () => {
  const { at, text, run } = setUp();
  await run();
  await expect(extractTask("medications", [at("notes.csv")], { out: at("out") })).rejects.toThrow(
    'results of "screen"',
  );
  expect(JSON.parse(text("out/manifest.json")).job).toBe("screen");
});

test("a refused run leaves no folder", async () => {
  const { at, run } = setUp();
  await expect(run("notes.csv", { protocol: "none", out: at("new/out") })).rejects.toThrow("no protocol");
  expect(existsSync(at("new"))).toBe(false);
});

test("gold labels replace only an earlier export that nobody has changed", async () => {
  const { at, text, run, decide } = setUp();
  await run();
  expect(() => exportGold(at("out"), at("out/decisions.jsonl"))).toThrow("not replaced");
  await decide("1");
  exportGold(at("out"), at("gold.csv"));
  await decide("2");
  expect(exportGold(at("out"), at("gold.csv")).labels).toBe(2);
  writeFileSync(at("gold.csv"), text("gold.csv").replace(",met,", ",not met,"));
  for (const name of ["gold.csv", "out/decisions.jsonl", "out/review.sqlite", "notes.csv"])
    expect(() => exportGold(at("out"), at(name))).toThrow("not replaced");
});

test("new notes alone do not replace a reviewed run", async () => {
  const { at, text, run, decide } = setUp({ "new.csv": table(1, 9), "most.csv": table(1, 2, 3), "list.txt": "1" });
  await run();
  await decide("1");
  const before = text("out/cohort.csv");
  await expect(run("new.csv")).rejects.toThrow("lacks 3 patients");
  expect(text("out/cohort.csv")).toBe(before);
  const warnings = [];
  await run("most.csv", { onWarning: (warning) => warnings.push(warning) });
  expect(warnings.join()).toContain("lacks 1 patient");
  expect((await run("new.csv", { replace: true })).summary.counts).toMatchObject({ patients: 2, decisions: 1 });
  await run("new.csv", { optOut: at("list.txt") });
  expect(text("out/decisions.jsonl")).toBe("");
});
