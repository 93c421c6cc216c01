import { appendFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { addToCorpus, extractRelations, purge, screen } from "../../dist/index.js";
import { document, ndjson, person } from "../input/export-files.js";
import { serve } from "../models/serve.js";
import { filesHolding, writeFiles } from "../write-files.js";

const THEIRS = /xylo|Zq7/;
const NOTES = `patient_id,mrn,id,date,text
Zq7,E-55012,xylo-1,2025-06-01,Takes aspirin 81 mg daily like a xylophonist.
Zq7,E-55012,xylo-2,2025-06-02,The xylophonist is well.
b,E-55013,n3,2025-06-01,Takes metformin 500 mg daily.
b,E-55013,n4,2025-06-02,Sleeps soundly.
`;

function setUp(files = {}) {
  const at = writeFiles({ "notes.csv": NOTES, "list.txt": "E55012 Ann Lee\n", ...files });
  const ids = async (input, options) =>
    (await screen([at(input)], { protocol: "n2c2-2018", out: at("kept/out"), ...options })).summary.cohort
      .map(({ patient }) => patient)
      .sort();
  const add = (names, options) => addToCorpus(names.map(at), { corpus: at("kept/corpus"), ...options });
  return { at, ids, add, optOut: at("list.txt") };
}

test("a re-run with an opt-out list erases the patient from what earlier runs left", async () => {
  const { at, ids, optOut } = setUp();
  const model = { model: "m", baseUrl: (await serve()).url, reader: "model", knowledge: "none" };
  const extract = (options) => extractRelations([at("notes.csv")], { out: at("kept/drugs"), ...options });
  await ids("notes.csv", model);
  await extract({ formats: ["brat", "fhir"] });
  expect(filesHolding(at("kept"), THEIRS)).toEqual(expect.arrayContaining(["out/run.sqlite", "drugs/xylo-2.txt"]));

  await ids("notes.csv", { optOut });
  await extract({ optOut });
  expect(filesHolding(at("kept"), THEIRS)).toEqual([]);
  expect(filesHolding(at("kept"), /soundly|metformin/)).toEqual(
    expect.arrayContaining(["out/run.sqlite", "drugs/n4.txt", "drugs/MedicationStatement.ndjson"]),
  );
  expect(JSON.parse(readFileSync(at("kept/out/manifest.json"))).optOut).toMatchObject({
    patients: 1,
    entries: 1,
    unmatchedLines: [],
  });
  await extract({ optOut, formats: ["brat", "fhir"] });
});

test.each([[["notes.csv"]], [["later.csv"]], [[]]])(
  "`corpus add` of %j erases those who have opted out",
  async (names) => {
    const { at, ids, add, optOut } = setUp({ "later.csv": "patient_id,text\nb,Well.\nZq7,Still a xylophonist.\n" });
    await add(["notes.csv"]);
    const accounts = [];
    await add(names, { optOut, onOptOut: (...account) => accounts.push(account) });
    expect(accounts).toEqual([[1, { entries: 1, unmatched: [] }]]);
    expect([await ids("kept/corpus"), filesHolding(at("kept"), THEIRS)]).toEqual([["b"], []]);
  },
);

test.each([
  { "in/notes.csv": NOTES },
  {
    "in/DocumentReference.ndjson": ndjson(document("1", "Zq7", "Ill."), document("2", "b", "Well.")),
    "in/Patient.ndjson": ndjson(person("Zq7", { identifier: [{ value: "E-55012" }] })),
  },
  { "in/notes.jsonl": ndjson({ patient_id: "Zq7", mrn: "E-55012", text: "Ill." }, { patient_id: "b", text: "Well." }) },
])("a record number works on a corpus as on its export (%#), which does not show it", async (files) => {
  const { at, ids, add, optOut } = setUp(files);
  await add(["in"]);
  expect([await ids("in", { optOut }), await ids("kept/corpus", { optOut })]).toEqual([["b"], ["b"]]);
  expect(filesHolding(at("kept"), /55012/)).toEqual([]);
});

test("a purge follows links, finds corpora, and leaves no fact in the manifest", async () => {
  const { at, ids, add } = setUp({ "dx.csv": "patient_id,diagnosis\nZq7,xylophonist's elbow\n", "top/.keep": "" });
  await add(["notes.csv"]);
  await ids("notes.csv", { facts: [at("dx.csv")] });
  appendFileSync(at("kept/out/cohort.csv"), ",b,rang on Monday\n");
  symlinkSync(at("kept"), at("top/link"));
  symlinkSync(at("top"), at("kept/loop"));
  expect((await purge(["Zq7"], { runs: [at("top")] })).places).toMatchObject([{ found: ["Zq7"] }, { found: ["Zq7"] }]);
  for (const folder of ["out", "corpus"]) expect(filesHolding(at(`kept/${folder}`), THEIRS)).toEqual([]);
  expect(readFileSync(at("kept/out/cohort.csv"), "utf8")).toContain("Monday");
});

test("the next export does not bring a purged patient back, until the purge is undone", async () => {
  const { at, ids, add } = setUp({ "later.csv": "patient,text\ntypo,Well.\n" });
  await add(["notes.csv"]);
  await ids("notes.csv");
  const places = { runs: [at("kept")] };
  expect((await purge(["Zq7", "typo"], places)).notFound).toEqual(["typo"]);
  expect((await purge(["Zq7"], places)).notFound).toEqual([]);
  const warnings = [];
  expect(await add(["notes.csv", "later.csv"], { onWarning: (warning) => warnings.push(warning) })).toMatchObject({
    patients: 2,
  });
  expect([await ids("notes.csv"), warnings]).toEqual([["b"], [expect.stringContaining("purged: 1")]]);
  expect(filesHolding(at("kept"), THEIRS)).toEqual([]);
  await purge(["Zq7"], { ...places, undo: true });
  await add(["notes.csv"]);
  expect(await ids("kept/corpus")).toEqual(["Zq7", "b", "typo"]);
});

test("a record number goes on working once its patient is erased from the corpus", async () => {
  const { at, ids, add, optOut } = setUp({ "later.csv": "patient_id,text\nZq7,Still a xylophonist.\n" });
  await add(["notes.csv"]);
  await ids("kept/corpus", { model: "m", baseUrl: (await serve()).url, reader: "model", knowledge: "none" });
  await add([], { optOut });
  await add(["later.csv"], { optOut });
  expect([await ids("kept/corpus", { optOut }), filesHolding(at("kept"), THEIRS)]).toEqual([["b"], []]);
});

test.each([
  ["Opt-outs of 12 June 2025\n3. 99887 Ann Lee\n", []],
  ["Ann Lee, room 204, MRN 99887\n", ["204"]],
  ["99887 Ann Lee, ward 3\n", ["3"]],
  ["99887,Ann Lee,617-555-0100,2026-03-04 10:15:00\n", []],
  ["99887 Ann Lee (Study ID 204), opted out 03/04/2026.\n", ["204"]],
  ["Opt out: 99887, 1234567\n", []],
  ["id,mrn\n1,55\n2,66\n3,99887\n", []],
  ["id,mrn\n204,99887\n", ["204"]],
])("the list %j erases only the patient whom it surely means", async (list, spared) => {
  const others = ["12", "2025", "204", "3"];
  const rows = [...others, "99887"].map((id) => `${id},Well.\n`);
  const { ids, add, optOut } = setUp({ "list.txt": list, "notes.csv": `patient,text\n${rows.join("")}` });
  await add(["notes.csv"]);
  const warnings = [];
  await add([], { optOut, onWarning: (warning) => warnings.push(warning) });
  expect(await ids("kept/corpus")).toEqual(others);
  expect(warnings).toEqual([
    "erased, as they have opted out: 99887",
    ...spared.map((id) => expect.stringContaining(`: ${id}.`)),
  ]);
});

test("a purged patient stays out, and out of an edited table, when a spreadsheet drops the id's zeros", async () => {
  const { at, ids } = setUp({
    "a.csv": "patient,text\n00123,Ill.\nb,Well.\n",
    "b.csv": "patient,text\n123,Ill.\nb,Well.\n",
  });
  await ids("a.csv");
  const table = at("kept/out/cohort.csv");
  writeFileSync(table, readFileSync(table, "utf8").replace("00123", "123"));
  await purge(["00123"], { runs: [at("kept")] });
  expect(readFileSync(table, "utf8")).not.toContain(",123,");
  rmSync(table);
  expect(await ids("b.csv")).toEqual(["b"]);
});

test("a purge passes a link to itself, and a download that is no run's", async () => {
  const { at, ids } = setUp({ "kept/incoming/export.jsonl.partial": "{}" });
  await ids("notes.csv");
  symlinkSync(at("kept/self"), at("kept/self"));
  expect((await purge(["Zq7"], { runs: [at("kept")] })).places).toHaveLength(1);
  expect(readFileSync(at("kept/incoming/export.jsonl.partial"), "utf8")).toBe("{}");
});

test("a withdrawn note leaves no text in a corpus, and rules nobody out if it may still stand", async () => {
  const table = (status, text) =>
    `id,patient,date,status,text\n8,p,2025-01-26,${status},${text}\n9,p,2024-01-26,,Well.\n`;
  const NOTE = "He had a myocardial infarction at his xylophone.";
  const { at, add } = setUp({
    "signed.csv": table("Signed", NOTE),
    "draft.csv": table("Deleted", "Draft."),
    "deleted.csv": table("Deleted", NOTE),
    "t.yaml":
      "name: t\ncriteria:\n  - { id: MI, kind: exclusion, question: MI?, rule: { mention: myocardial infarction } }\n",
  });
  const statuses = [];
  for (const name of ["signed.csv", "draft.csv", "deleted.csv", "signed.csv"]) {
    await add([name]);
    const { summary } = await screen([at("kept/corpus")], { protocol: at("t.yaml"), out: at("out") });
    statuses.push([summary.cohort[0].status, filesHolding(at("kept"), /xylo/).length]);
  }
  expect(statuses).toEqual([
    ["ineligible", 1],
    ["possible", 1],
    ["eligible", 0],
    ["possible", 1],
  ]);
});
