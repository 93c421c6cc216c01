import { readFileSync, statSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { addToCorpus } from "../../dist/engine/add-to-corpus.js";
import { openIndex } from "../../dist/indexing/open-index.js";
import { packTags, unpackTags } from "../../dist/mapper/stored-tags.js";
import { screen } from "../../dist/tasks/run.js";
import { document, ndjson } from "../input/export-files.js";
import { writeFiles } from "../write-files.js";
import { jsonLines, manyRows } from "./many-patients.js";

const note = (id, date, text, patient = "a") => ({ id, patient, date, text });

function setUp(files) {
  const at = writeFiles(files);
  const warnings = [];
  const add = (names, options = {}) => addToCorpus(names.map(at), { corpus: at("corpus"), ...options });
  async function run(name = "corpus", options = {}) {
    const onWarning = (warning) => warnings.push(warning);
    const { summary } = await screen([at(name)], { protocol: "n2c2-2018", out: at("out"), onWarning, ...options });
    return { summary, verdicts: readFileSync(at("out/verdicts.jsonl"), "utf8") };
  }
  return { at, add, run, warnings };
}

test("tags come back as they were stored", async () => {
  const { mapper, ontology } = await openIndex();
  for (const row of [...(await manyRows(12)), note("empty", "2020-01-01", "")]) {
    const tagged = mapper.tag(row);
    const { sentences, mentions, tokens } = unpackTags(row, packTags(tagged, ontology), ontology);
    expect({ note: row, sentences, mentions, tokens: tokens.count }).toEqual({
      ...tagged,
      tokens: tagged.tokens.count,
    });
  }
});

test("a corpus that was built in steps gives a direct run's verdicts, on one thread or several", async () => {
  const rows = await manyRows(200);
  const { at, add, run, warnings } = setUp({
    "all.jsonl": jsonLines(rows),
    "old.jsonl": jsonLines(rows.slice(0, 400)),
  });
  await add(["old.jsonl"]);
  expect(await add(["all.jsonl"])).toMatchObject({ added: 200, unchanged: 400, tagged: 200, patients: 200 });
  for (const options of [
    {},
    { protocol: "lung-cancer-example", asOf: "2021-06-01" },
    { protocol: "heart-failure-example" },
  ]) {
    const direct = await run("all.jsonl", { ...options, threads: 1 });
    expect(direct.verdicts).toContain('"verdict":"met"');
    expect((await run("corpus", { ...options, threads: 2 })).verdicts === direct.verdicts).toBe(true);
  }
  expect(warnings).toEqual([]);
  expect([at("corpus"), at("corpus/corpus.sqlite")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a changed note replaces its old text, but a reused row number loses nothing", async () => {
  const { add, run } = setUp({
    "1.jsonl": jsonLines([note("1", "2020-01-01", "HbA1c 7.5%."), note("2", "2020-02-01", "Creatinine 0.9.")]),
    "2.jsonl": jsonLines([note("1", "2020-03-01", "Well."), note("2", "2020-02-01", "Creatinine 2.9.")]),
  });
  await add(["1.jsonl"]);
  expect(await add(["2.jsonl"])).toMatchObject({ added: 1, changed: 1, notes: 3 });
  expect(await add(["2.jsonl"])).toMatchObject({ unchanged: 2, tagged: 0, notes: 3 });
  const { verdicts } = await run();
  expect(verdicts).toMatch(/"CREATININE","verdict":"met".*"HBA1C","verdict":"met"/s);
  expect(await add(["2.jsonl"], { replace: true })).toMatchObject({ removed: 1, notes: 2 });
  expect((await run()).verdicts).toBe((await run("2.jsonl")).verdicts);
});

test("tags made under other rules are not used, and can be renewed from the stored text", async () => {
  const { at, add, run, warnings } = setUp({
    "1.jsonl": jsonLines([note("1", "2020-01-01", "She nixed appendectomy.")]),
    "rules.tsv": "effect\tdirection\treach\tgroups\tphrases\nnegated\tbefore\t5\t\tnixed\n",
  });
  await add(["1.jsonl"]);
  const rules = at("rules.tsv");
  const direct = (await run("1.jsonl", { rules })).verdicts;
  expect((await run()).verdicts).not.toBe(direct);
  expect((await run("corpus", { rules })).verdicts).toBe(direct);
  expect(warnings.splice(0)).toEqual([expect.stringContaining("tagged afresh: 1")]);
  expect(await add([], { rules })).toMatchObject({ tagged: 1 });
  expect((await run("corpus", { rules })).verdicts).toBe(direct);
  expect(warnings).toEqual([]);
});

test("lost rows, deaths and opt-outs count in every later run", async () => {
  const rows = (date) =>
    `patient,date,text\na,2020-01-01,Well.\na,${date},Ill.\nb,2020-01-01,Well.\nc,2020-01-01,Well.\n`;
  const { at, add, run } = setUp({
    "notes.csv": rows("some day"),
    "later/notes.csv": "patient,date,text\na,2020-05-01,Better.\n",
    "later/patients.csv": "patient_id,birth_date,death_date\nb,1950-01-01,2020-04-01\n",
    "list.txt": "c\n",
  });
  await add(["notes.csv"]);
  await add(["later"]);
  const { summary } = await run("corpus", { optOut: at("list.txt") });
  expect(summary).toMatchObject({ cohort: [{ patient: "a", incomplete: true }], deceased: [{ patient: "b" }] });
  writeFileSync(at("notes.csv"), rows("2020-02-02"));
  await add(["notes.csv"]);
  expect((await run()).summary.failures).toEqual([]);
});

test("a corpus of format 1 is read as it is, and can be added to", async () => {
  const { at, add, run } = setUp({ "1.txt": "Date: 2020-01-25\nDiabetes.", "2.txt": "Well." });
  await add(["1.txt"]);
  const { verdicts } = await run();
  new Database(at("corpus/corpus.sqlite"))
    .exec(`ALTER TABLE notes DROP dayFirst; ALTER TABLE notes DROP superseded;
      DROP TABLE other_ids; DROP TABLE withdrawn; DROP TABLE made_with; DROP TABLE purged; PRAGMA user_version = 1`)
    .close();
  expect((await run()).verdicts).toBe(verdicts);
  expect(await add(["1.txt", "2.txt"])).toMatchObject({ added: 1, unchanged: 1, patients: 2 });
});

test("what cannot be used as a corpus is refused", async () => {
  const { at, add, run } = setUp({ "1.txt": "Well.", "bad/corpus.sqlite": "not a database at all" });
  await expect(add([])).rejects.toThrow(/holds no corpus/);
  await expect(run("bad")).rejects.toThrow(/cannot be used/);
  await add(["1.txt"]);
  await expect(run("1.txt", { corpus: at("corpus") })).rejects.toThrow(/read alone/);
  new Database(at("corpus/corpus.sqlite")).exec("PRAGMA user_version = 99").close();
  await expect(run()).rejects.toThrow(/format 99/);
});

test("a stored note goes when a later export takes it back", async () => {
  const header = "id,patient,date,status,text\n";
  const replaces = { relatesTo: [{ code: "replaces", target: { reference: "DocumentReference/d2" } }] };
  const { add, run } = setUp({
    "1.csv": `${header}1,a,2020-01-01,Signed,Well.\n2,a,2020-02-01,Signed,HbA1c 7.5%.\n3,b,2020-02-01,Signed,HbA1c 7.5%.\n`,
    "1.ndjson": ndjson(document("d1", "c", "HbA1c 7.5%."), document("d2", "c", "HbA1c 7.6%.")),
    "2.csv": `${header}2,a,2020-02-01,Entered in error,\n3,b,2020-02-01,Deleted,HbA1c 7.5%.\n1,a,2020-09-01,Deleted,Another.\n`,
    "2.ndjson": ndjson(
      { resourceType: "DocumentReference", id: "d1", status: "entered-in-error" },
      document("d3", "c", "Corrected.", { ...replaces, date: "2020-04-01" }),
    ),
  });
  await add(["1.csv", "1.ndjson"]);
  expect(await add(["2.csv"])).toMatchObject({ removed: 2, patients: 2, notes: 3 });
  expect(await add(["2.ndjson"])).toMatchObject({ removed: 2, added: 1, notes: 2 });
  expect((await run()).verdicts).not.toContain("HbA1c 7");
});
