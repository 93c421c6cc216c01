import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { STARS } from "../input/n2c2-xml.js";
import { writeFiles } from "../write-files.js";
import { chartsift } from "./chartsift.js";

const screen = (notes, out, ...options) =>
  chartsift("screen", notes, "--protocol", "n2c2-2018", "--out", out, ...options);

const verdictsIn = (out) =>
  readFileSync(`${out}/verdicts.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const cohortIn = (out) => parse(readFileSync(`${out}/cohort.csv`), { columns: true });

test("the examples are screened with quotes that can be found again, and score the same with or without --run", () => {
  const out = writeFiles()("out");
  const { status, stdout } = screen("examples/patients", out);
  expect(status).toBe(0);
  expect(stdout).toContain(`Report: ${out}/report.html`);
  expect(new Set(cohortIn(out).map((row) => row.status))).toEqual(new Set(["eligible", "possible", "ineligible"]));
  const verdicts = verdictsIn(out);
  expect(verdicts).toHaveLength(5 * 13);
  const quotes = verdicts.flatMap(({ evidence }) => evidence);
  expect(quotes.length).toBeGreaterThan(30);
  for (const { note, start, end, text } of quotes) {
    const [patient, record] = note.split("-");
    const records = readFileSync(`examples/patients/${patient}.xml`, "utf8").split("<![CDATA[")[1].split(STARS);
    expect(records[record - 1].slice(start, end)).toBe(text);
  }

  const evaluate = (...options) =>
    JSON.parse(chartsift("evaluate", "screening", "--gold", "examples/patients", "--json", ...options).stdout);
  const scores = evaluate("--run", out);
  expect(scores.scored).toBe(5 * 13);
  expect(scores.micro.overallF1).toBeGreaterThan(0.9);
  expect(evaluate()).toEqual(scores);
});

test("an unsorted table with a bad row is screened, and the row's patient is flagged", () => {
  const first = "😀 Labs today.\r\nHbA1c 7.2%.";
  const table = `MRN;Date;Text\n1;14.03.2019;"${first}"\n2;01.02.2019;Abuses cocaine.\n1;01.05.2019;Well.\n2;soon;Secret.\n`;
  const at = writeFiles({ "notes.csv.gz": gzipSync(table) });
  const { status, stderr } = screen(at("notes.csv.gz"), at("out"));
  expect(status).toBe(1);
  expect(stderr).toContain("notes.csv.gz, line 6");
  expect(stderr).not.toContain("Secret");
  const { evidence } = verdictsIn(at("out")).find(({ patient, criterion }) => patient === "1" && criterion === "HBA1C");
  expect(evidence[0]).toMatchObject({ date: "2019-03-14", text: expect.stringContaining("7.2") });
  expect([...first].slice(evidence[0].start, evidence[0].end).join("")).toBe(evidence[0].text);
  expect(cohortIn(at("out")).find(({ patient }) => patient === "2")).toMatchObject({
    status: "possible",
    record: "incomplete",
  });
});

test("a refused run names the remedy and leaves the earlier results", () => {
  const at = writeFiles({ "notes.csv": "patient,date,text\n1,03/04/2019,HbA1c 7.2%\n" });
  expect(screen(at("notes.csv"), at("out"), "--date-order", "dmy").status).toBe(0);
  const contents = () => readdirSync(at("out")).map((name) => readFileSync(at(`out/${name}`), "utf8"));
  const before = contents();
  expect(screen(at("notes.csv"), at("out"))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--date-order"),
  });
  expect(contents()).toEqual(before);
});

test("a table of labels is scored on its own patients' notes, with each miss and its evidence", () => {
  const at = writeFiles({
    "notes.csv": "note_id,transcription\n1,HbA1c 7.2%\n2,HbA1c 8.1%\n3,HbA1c 7.0%\n4,Unlabelled.\n",
    "labels.csv": "note_id,HBA1C\n1,met\n2,not met\n3,unclear\n",
  });
  const evaluate = (...options) => chartsift("evaluate", "screening", "--gold", at("labels.csv"), ...options);
  const { status, stdout } = evaluate("--notes", at("notes.csv"), "--out", at("out"));
  expect(status).toBe(0);
  expect(stdout).toMatch(/HBA1C, patient 2: gold is not met, verdict is met\n.*\n.*HbA1c 8\.1/);
  expect(stdout).toContain("2 labels scored, 1 wrong; 1 unclear");
  expect(cohortIn(at("out"))).toHaveLength(3);
  expect(JSON.parse(evaluate("--run", at("out"), "--split", "held-out", "--json").stdout)).toMatchObject({
    patients: 1,
    misses: [],
  });
  expect(evaluate()).toMatchObject({ status: 2, stderr: expect.stringContaining("--notes") });
});
