import { createTarGzip } from "nanotar";
import { expect, test } from "vitest";
import { benchmark } from "../../../src/tasks/entities/entities-benchmark.js";
import { evaluateTask } from "../../../src/tasks/evaluate.js";
import { writeFiles } from "../../write-files.js";

const labelsOf = (path) =>
  benchmark.read(path).flatMap((gold) => benchmark.rowsOf(gold).map(({ value, fields }) => `${fields.type}: ${value}`));

const PUBTATOR = `1|t|Warfarin and gout.
1|a|Severe asthma of the lung.
1\t0\t8\tWarfarin\tChemical\t-1
1\t13\t17\tgout\tSpecificDisease\t-1
1\t19\t32\tSevere asthma\tDisease\t-1
1\tCID\t-1\t-1
`;
const I2B2_2010 = {
  "beth/txt/a.txt": "Report :\r\n\r\nShe has  chest\r\npain , on aspirin .\r\n",
  "beth/concept/a.con": 'c="chest pain" 3:2 4:0||t="problem"\r\nc="aspirin" 4:3 4:3||t="treatment"\r\n',
  "partners/unannotated/b.txt": "Unlabelled.",
};
const I2B2_2012 = `<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
H&P today
]]></TEXT>
<TAGS>
<EVENT id="E0" start="1" end="4" text="H&P" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E1" start="1" end="2" text="H" modality="" polarity="" type="" />
<TIMEX3 id="T0" start="5" end="10" text="today" type="DATE" val="2091-01-01" mod="NA" />
<SECTIME id="S0" start="5" end="10" text="today" type="ADMISSION" dvalue="2091-01-01" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>`;

test.each([
  [
    "PubTator",
    { "a.txt": `${PUBTATOR}\n${PUBTATOR}`, "a.xml": '<!DOCTYPE collection SYSTEM "BioC.dtd">' },
    ["Chemical: Warfarin", "Disease: gout", "Disease: Severe asthma"],
  ],
  ["brat", { "a.txt": "😀 gout", "a.ann": "T1\tProblem 2 6\tgout\n" }, ["Problem: gout"]],
  ["i2b2 2010", I2B2_2010, ["problem: chest\r\npain", "treatment: aspirin"]],
  ["i2b2 2012", { "1.xml": I2B2_2012, "1.xml.txt": "H&P today" }, ["TEST: H&P", "DATE: today"]],
  ["i2b2 2012 from Windows", { "1.xml": I2B2_2012.replaceAll("\n", "\r\n") }, ["TEST: H&P", "DATE: today"]],
])("reads %s", (_, files, labels) => {
  expect(labelsOf(writeFiles(files)())).toEqual(labels);
});

test("reads a release's archive", async () => {
  const files = Object.entries({ ...I2B2_2010, "beth/concept/._a.con": "?" }).map(([name, data]) => ({ name, data }));
  expect(labelsOf(writeFiles({ "a.tar.gz": await createTarGzip(files) })("a.tar.gz"))).toHaveLength(2);
});

test.each([
  [{ "a.con": 'c="x" 1:0 1:0||t="test"' }, /holds a.txt as well/],
  [{ "a.con": 'c="x" 1:5 1:5||t="test"', "a.txt": "x" }, /line 1: the text has no such line and word/],
  [{ "a.con": "\nx", "a.txt": "x" }, /line 2: this is not a concept/],
  [{ "a.xml": I2B2_2012.replace('end="4"', 'end="400"') }, /outside its text/],
  [{ "a.txt": PUBTATOR.replace("gout.", "gout.  ") }, /mention at 19 is not the text/],
  [{ "a.xml": "<note/>" }, /a TEXT and then its TAGS/],
])("refuses bad gold %#", (files, message) => {
  expect(() => labelsOf(writeFiles(files)())).toThrow(message);
});

test("scores the mapper's groups as the gold's types, exactly and by overlap", async () => {
  const { groups, scores } = await evaluateTask("entities", { gold: writeFiles({ "a.txt": PUBTATOR })() });
  expect(groups.slice(0, 2)).toMatchObject([
    { group: "Chemical", truePositives: 1, falsePositives: 0, falseNegatives: 0 },
    { group: "Disease", truePositives: 1, falsePositives: 1, falseNegatives: 1 },
  ]);
  expect(scores).toEqual({ "overlap F1": 1 });
});

test("refuses a language model, which would go unused", async () => {
  const options = { gold: writeFiles({ "a.txt": PUBTATOR })(), model: { name: "unused" } };
  await expect(evaluateTask("entities", options)).rejects.toThrow(/has no prompt/);
});
