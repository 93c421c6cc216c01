import { appendFileSync, existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { addToCorpus, extractRelations, extractTask, purge, screen } from "../../dist/index.js";
import { filesHolding } from "../write-files.js";
import { unpackRelease } from "./unpack.js";

/** What release 0.2.0 wrote for two invented patients: a corpus, and the results of three jobs. */
const unpack = (more = {}) => unpackRelease("0.2.0.tar.gz", more);

const screening = (at) => ({ protocol: "n2c2-2018", out: at("screened") });

test("a corpus of format 2 is screened as it is, and learns record numbers when its export is added again", async () => {
  const at = unpack({ "list.txt": "E55012\n" });
  const patients = async (options) =>
    (await screen([at("corpus")], { ...screening(at), ...options })).summary.cohort
      .map(({ patient }) => patient)
      .sort();
  expect(await patients()).toEqual(["a1", "b2"]);
  expect(await addToCorpus([at("notes.csv")], { corpus: at("corpus") })).toMatchObject({ unchanged: 3, patients: 2 });
  expect(await patients({ optOut: at("list.txt") })).toEqual(["b2"]);
});

test("each job runs again into its own folder, and into no other", async () => {
  const at = unpack();
  const notes = [at("notes.csv")];
  await expect(extractRelations(notes, { out: at("screened") })).rejects.toThrow('holds the results of "screen"');
  await screen(notes, screening(at));
  await extractRelations(notes, { out: at("relations"), formats: ["brat", "fhir"] });
  expect((await extractTask("medications", notes, { out: at("medications") })).summary.counts.notes).toBe(3);
});

test("an annotation that was corrected afterwards is not replaced", async () => {
  const at = unpack();
  appendFileSync(at("relations/n3.ann"), "T9\tReason 0 5\tTakes\n");
  const run = extractRelations([at("notes.csv")], { out: at("relations"), formats: ["brat"] });
  await expect(run).rejects.toThrow("n3.ann has been changed");
});

test("a purge or an opt-out leaves nothing of the patient, and keeps the others' files", async () => {
  const purged = unpack({ "relations/todo.txt": "Ring the pharmacy." });
  await purge(["a1"], { runs: [purged()] });
  expect(filesHolding(purged(), /xylo|warfarin 5/)).toEqual(["notes.csv"]);
  expect(["n3.ann", "todo.txt"].map((name) => existsSync(purged(`relations/${name}`)))).toEqual([true, true]);

  const at = unpack({ "list.txt": "E55012\n" });
  await extractRelations([at("notes.csv")], { out: at("relations"), optOut: at("list.txt") });
  expect(filesHolding(at("relations"), /xylo|warfarin/)).toEqual([]);
  expect(filesHolding(at("relations"), /aspirin/)).toEqual(
    expect.arrayContaining(["n3.ann", "MedicationStatement.ndjson"]),
  );
});

test("an opt-out takes no other patient's annotations, though that patient is no longer in the input", async () => {
  const at = unpack({ "list.txt": "999\n", "later.csv": "patient,text\n999,Well.\nc3,Takes iron.\n" });
  appendFileSync(at("relations/n2.ann"), "T1\tReason 0 3\tThe\n");
  await extractRelations([at("later.csv")], { out: at("relations"), formats: ["brat"], optOut: at("list.txt") });
  for (const name of ["n1.ann", "n2.ann", "n2.txt", "n3.txt"]) expect(existsSync(at(`relations/${name}`))).toBe(true);
});

test("a purge finds the brat files of a copy that has lost its hidden files", async () => {
  const at = unpack();
  rmSync(at("relations/.chartsift-brat"));
  await purge(["a1"], { runs: [at("relations")] });
  expect(filesHolding(at("relations"), /xylo|warfarin 5/)).toEqual([]);
});
