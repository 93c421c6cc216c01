import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { extractRelations } from "../../../src/tasks/run.js";
import { completion, startMockEndpoint } from "../../models/mock-endpoint.mjs";
import { writeFiles } from "../../write-files.js";

const read = (path) => readFileSync(path, "utf8");
const rowsOf = (path) => read(path).trim().split("\n").map(JSON.parse);
const note = (id, text, patient = id) => ({ id, patient, text });

test("writes private files whose offsets count code points, and a table for each patient's notes in date order", async () => {
  const at = writeFiles({
    "notes.csv": `id,patient,date,text
3,A,2091-05-01,Increase warfarin to 7.5 mg.\n2,B,2091-01-01,No drugs.\n1,A,2091-01-01,😀 Started Coumadin 5 mg for DVT.`,
  });
  const { summary } = await extractRelations([at("notes.csv")], { out: at("out"), formats: ["fhir"] });
  expect(summary.counts).toEqual({ patients: 2, notes: 3, drugs: 2, relations: 3 });
  expect(rowsOf(at("out/relations.jsonl"))[0]).toMatchObject({
    note: "1",
    type: "Strength",
    drug: { start: 10, end: 18, text: "Coumadin", name: "warfarin", ingredients: [{ name: "warfarin" }] },
    value: { start: 19, end: 23, text: "5 mg", match: "exact", normalised: { amount: 5, unit: "mg" } },
  });
  expect(read(at("out/medications.csv")).split("\n")[1]).toMatch(/^A,warfarin,.*,7\.5 mg,,,,,,dvt,,2,.*,3,2091-05-01$/);
  expect(rowsOf(at("out/MedicationStatement.ndjson"))).toHaveLength(1);
  expect(read(at("out/manifest.json"))).not.toMatch(/coumadin/i);
  for (const name of readdirSync(at("out"))) expect(statSync(at(`out/${name}`)).mode & 0o777).toBe(0o600);
});

test("keeps users' text as text in file names, the spreadsheet and the page", async () => {
  const at = writeFiles();
  const ids = ["../up", "=1+1", "x".repeat(300), "<b>"];
  const notes = ids.map((id) => note(id, "<script> Lasix 20\nmg daily"));
  await extractRelations(notes, { out: at("out"), formats: ["brat"] });
  expect(readdirSync(at())).toEqual(["out"]);
  expect(readdirSync(at("out")).filter((name) => name.endsWith(".ann"))).toHaveLength(ids.length);
  expect(read(at("out/relations.csv"))).not.toMatch(/(^|,)=/m);
  expect(read(at("out/report.html"))).not.toMatch(/<script|<b>/);
});

test("writes a brat fragment for each line of a wrapped value", async () => {
  const at = writeFiles();
  const text = "The patient was seen again today and told to take her Lasix twice a\nday.";
  await extractRelations([note("1", text)], { out: at(), formats: ["brat"] });
  expect(read(at("1.txt"))).toBe(text);
  expect(read(at("1.ann"))).toBe(
    "T1\tDrug 54 59\tLasix\nT2\tFrequency 60 67;68 71\ttwice a day\nR1\tFrequency-Drug Arg1:T2 Arg2:T1\n",
  );
});

test("a run that is stopped leaves the last run's brat files as they were", async () => {
  const at = writeFiles();
  await extractRelations([note("0", "Lasix daily")], { out: at(), formats: ["brat"] });
  const before = readdirSync(at());
  const stop = new AbortController();
  const notes = Array.from({ length: 200 }, (_, id) => note(String(id), "Aspirin daily. ".repeat(50)));
  const options = { out: at(), formats: ["brat"], signal: stop.signal, onProgress: () => stop.abort() };
  await expect(extractRelations(notes, options)).rejects.toThrow(/abort/);
  expect([readdirSync(at()), read(at("0.txt"))]).toEqual([before, "Lasix daily"]);
});

test("writes brat over its own files, and never over gold", async () => {
  const at = writeFiles({ "gold/1.txt": "Lasix daily", "gold/1.ann": "precious" });
  const run = (out) => extractRelations([at("gold")], { out: at(out), formats: ["brat"] });
  await expect(run("gold")).rejects.toThrow("1.txt was not written by this job");
  expect(read(at("gold/1.ann"))).toBe("precious");
  await run("out");
  await expect(run("out")).resolves.toMatchObject({ summary: { counts: { relations: 1 } } });
});

test("refuses knowledge without a model", async () => {
  const at = writeFiles();
  await expect(extractRelations([note("1", "Lasix")], { out: at("out"), knowledge: "rag" })).rejects.toThrow(
    "Add `model`",
  );
  expect(existsSync(at("out"))).toBe(false);
});

test("describes a model's spans as it does the rules', and reports what was dropped or failed", async () => {
  const facts = [
    { type: "Frequency", text: "bid" },
    { type: "ADE", text: "hiccups" },
  ];
  const reply = JSON.stringify({ drugs: [{ drug: "Lasix", facts }] });
  const endpoint = await startMockEndpoint(({ prompt }) => completion(prompt.includes("Lasix") ? reply : "Sorry."));
  onTestFinished(endpoint.close);
  const at = writeFiles();
  const notes = [note("1", "Lasix BID."), note("2", "Aspirin daily.")];
  const { summary } = await extractRelations(notes, { out: at(), model: "m", baseUrl: endpoint.url, reader: "model" });
  expect(rowsOf(at("relations.jsonl"))).toMatchObject([
    {
      decidedBy: "model",
      drug: { name: "furosemide" },
      value: { match: "normalised", normalised: { timesPerDay: 2 } },
    },
  ]);
  expect(summary).toMatchObject({ dropped: { absent: 1 }, failedNotes: [{ note: "2" }] });
  expect(read(at("report.html"))).toContain("not read in full");
});

test("reads a caller's note that has `tags` of its own", async () => {
  const at = writeFiles();
  const notes = [{ ...note("1", "Takes aspirin 81 mg daily."), tags: ["cardiology"] }];
  await extractRelations(notes, { out: at("out") });
  expect(rowsOf(at("out/drugs.jsonl"))).toHaveLength(1);
});
