import { expect, test } from "vitest";
import { addToCorpus } from "../../src/engine/add-to-corpus.js";
import { readNotes } from "../../src/input/open-input.js";
import { screen } from "../../src/tasks/run.js";
import { readVerdicts } from "../../src/tasks/screening/scoring/score-screening.js";
import { collect, writeFiles } from "../write-files.js";

const PROTOCOL = `
name: mi
criteria:
  - { id: MI, kind: exclusion, question: MI?, rule: { mention: myocardial infarction, happenedWithin: 6 months } }`;

const table = (date, other) => `patient,date,text\n1,${date},Had an MI on 02/11/2020.\n2,${date},${other}\n`;

async function verdictOf(at, paths, options) {
  await screen(paths, { protocol: at("p.yaml"), asOf: "2020-12-20", out: at("out"), ...options });
  return (await collect(readVerdicts(at("out"))))[0].verdict;
}

test.each([
  ["--date-order dmy", table("2020-12-20", "Well."), "dmy", "met"],
  ["--date-order mdy", table("2020-12-20", "Well."), "mdy", "not met"],
  ["a day-first column", table("20/12/2020", "Well."), undefined, "met"],
  ["another note, day first", table("2020-12-20", "Seen 23/11/20."), undefined, "met"],
  ["another note, against the column", table("20/12/2020", "Seen 11/23/2020."), undefined, "not met"],
  ["nothing", table("2020-12-20", "BiPAP 15/5/40."), undefined, "unknown"],
])("02/11/2020 in a note is read by %s", async (_, notes, dateOrder, verdict) => {
  const at = writeFiles({ "n.csv": notes, "p.yaml": PROTOCOL });
  expect(await verdictOf(at, [at("n.csv")], { dateOrder })).toBe(verdict);
});

test("a corpus keeps the order", async () => {
  const at = writeFiles({ "n.csv": table("20/12/2020", "Well."), "p.yaml": PROTOCOL });
  await addToCorpus([at("n.csv")], { corpus: at("corpus") });
  expect(await verdictOf(at, [], { corpus: at("corpus") })).toBe("met");
});

test("each table has its own order, and notes that disagree give none", async () => {
  const at = writeFiles({
    "a.csv": "text\nSeen 23/11/2020.\nWell.",
    "b.csv": "text\nSeen 11/23/2020.",
    "c.csv": "text\nSeen 23/11/2020.\nSeen 11/23/2020.",
  });
  const orders = (await collect(readNotes([at()]))).map(({ dayFirst }) => dayFirst);
  expect(orders).toEqual([true, true, false, undefined, undefined]);
});
