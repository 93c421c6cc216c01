import { expect, test } from "vitest";
import { readCases } from "../../../src/evaluation/benchmark.js";
import { idsInSplit } from "../../../src/evaluation/split.js";
import { benchmark } from "../../../src/tasks/codes/codes-benchmark.js";
import { evaluateTask } from "../../../src/tasks/evaluate.js";
import { writeFiles } from "../../write-files.js";

const casesOf = async (path, context) =>
  (await benchmark.read(path, context)).map(({ note, codes }) => [note.text, codes]);
const BOTH = [
  ["One.", ["i10", "e11.9"]],
  ["Two.", ["i10"]],
];

test.each([
  "id,text,codes\n1,One.,i10; e11.9\n2,Two.,i10",
  'text,labels\nOne.,"i10, e11.9"\nTwo.,i10',
  `text,codes\nOne.,"['i10', 'e11.9']"\nTwo.,['i10']`,
  "text,code\nOne.,i10\nTwo.,i10\nOne.,e11.9",
  "note_id,text,icd_code\n1,One.,i10\n1,,e11.9\n2,Two.,i10",
])("reads the table %j", async (table) => {
  expect(await casesOf(writeFiles({ "a.csv": table })("a.csv"), {})).toEqual(BOTH);
});

test("keeps a class's name whole", async () => {
  const at = writeFiles({ "a.csv": 'text,classes\nOne.,"Agents, Topical|beta 2 agonist"\nTwo.,' });
  expect(await casesOf(at("a.csv"), {})).toEqual([
    ["One.", ["Agents, Topical", "beta 2 agonist"]],
    ["Two.", []],
  ]);
});

test.each([
  ["1,,i10", /line 2: the note has no text/],
  ["1,One.,i10\n1,Two.,i10", /line 3: an earlier row has the same id/],
])("refuses the rows %j", async (rows, message) => {
  await expect(casesOf(writeFiles({ "a.csv": `id,text,codes\n${rows}` })("a.csv"), {})).rejects.toThrow(message);
});

test("joins codes to notes by id, or by stay", async () => {
  const at = writeFiles({
    "notes.csv": "note_id,subject_id,hadm_id,text\na,1,10,One.\nb,2,20,Two.",
    "by-id.csv": "note_id,code\na,i10\na,e11.9\nb,i10",
    "by-stay.csv": "row_id,subject_id,hadm_id,icd_code\n1,1,10,i10\n2,1,10,e11.9\n3,2,20,i10\n4,3,30,i10",
    "stranger.csv": "note_id,code\nc,i10",
  });
  const context = { notes: at("notes.csv") };
  for (const name of ["by-id.csv", "by-stay.csv"]) expect(await casesOf(at(name), context)).toEqual(BOTH);
  await expect(casesOf(at("stranger.csv"), context)).rejects.toThrow(/line 2: .* has no note/);
  await expect(casesOf(at("by-id.csv"), {})).rejects.toThrow(/`notes`/);
});

test("reads CodiEsp's English texts and diagnoses", async () => {
  const at = writeFiles({
    "dev/devD.tsv": "a\ti10\na\te11.9\nb\ti10\n",
    "dev/devP.tsv": "a\tbw03\n",
    "dev/text_files/a.txt": "Uno.",
    "dev/text_files_en/a.txt": "One.",
    "dev/text_files_en/b.txt": "Two.",
  });
  expect(await casesOf(at(), {})).toEqual(BOTH);
  await expect(casesOf(at("dev/text_files"), {})).rejects.toThrow(/not CodiEsp/);
});

test("held-out labels choose no code, and a code's spellings are one", async () => {
  const ids = ["1", "2", "3"];
  const heldOut = idsInSplit(ids, "held-out");
  const [first] = idsInSplit(ids, "development");
  const rows = ids.map(
    (id) => `${id},Note ${id}.,${heldOut.has(id) ? "a1;a2;N390" : id === first ? "n39.0" : "a2;n39.0"}`,
  );
  const gold = writeFiles({ "a.csv": ["id,text,codes", ...rows].join("\n") })("a.csv");
  const { cases } = await readCases(benchmark, gold, { split: "held-out", top: 1 });
  expect(benchmark.rowsOf(cases[0])).toMatchObject([{ value: expect.stringMatching(/^n39\.?0$/i) }]);
});

test("scores the drugs' classes beside the majority baseline", async () => {
  const rows = ["1", "2", "3"].map(
    (id) => `${id},${id === "1" ? "Well." : "Takes warfarin."},Anticoagulant;rare ${id}`,
  );
  const gold = writeFiles({ "a.csv": ["id,text,codes", ...rows].join("\n") })("a.csv");
  const { scores } = await evaluateTask("codes", { gold, top: 1 });
  expect(scores).toMatchObject({ codes: 1, "micro F1": 0.8, "macro F1": 0.8, "micro F1, majority": 1 });
});
