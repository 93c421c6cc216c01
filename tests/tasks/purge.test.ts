import { expect, test } from "vitest";
import { addToCorpus } from "../../dist/engine/add-to-corpus.js";
import { purge } from "../../dist/tasks/purge.js";
import { extractRelations, screen } from "../../dist/tasks/run.js";
import { jsonLines, manyRows } from "../engine/many-patients.js";
import { serve } from "../models/serve.js";
import { filesHolding, writeFiles } from "../write-files.js";

const ID = "=Zq<7";

test("no byte of a purged patient is left in a corpus or in any run, and the others stay", async () => {
  const theirs = [
    { id: "xylo-1", patient: ID, date: "2020-01-01", text: "Takes aspirin 81 mg daily like a xylophonist." },
    { id: "xylo-2", patient: ID, date: "2020-01-02", text: "The xylophonist is well." },
    { id: "xylo-3", patient: ID, date: "some day", text: "Lost." },
  ];
  const others = await manyRows(2);
  const at = writeFiles({
    "notes.jsonl": jsonLines([...others.slice(0, 3), ...theirs, ...others.slice(3)]),
    "kept/runs/screen/verdicts.jsonl.partial": ID,
    "kept/runs/chartsift-run-1/0.in": ID,
  });
  const notes = [at("notes.jsonl")];
  const model = { model: "m", baseUrl: (await serve()).url, reader: "model", knowledge: "none" };
  await addToCorpus(notes, { corpus: at("kept/corpus") });
  await screen(notes, { protocol: "n2c2-2018", out: at("kept/runs/asked"), ...model });
  await extractRelations(notes, { out: at("kept/runs/extract"), formats: ["brat", "fhir"] });
  await extractRelations(notes, { out: at("kept/runs/extract-asked"), ...model });
  const holding = (pattern) => filesHolding(at("kept"), pattern);
  const tables = () => holding(/\bp1\b/).filter((name) => /\.(jsonl|ndjson|csv)$/.test(name));
  const before = tables();
  expect(holding(/Zq|xylo/).length).toBeGreaterThan(15);

  const { notFound } = await purge([ID, "nobody"], { corpora: [at("kept/corpus")], runs: [at("kept/runs")] });
  expect(notFound).toEqual(["nobody"]);
  expect(holding(/=Zq|xylo/)).toEqual([]);
  expect(tables()).toEqual(before);
  const again = await screen([at("kept/corpus")], { protocol: "n2c2-2018", out: at("kept/runs/asked"), ...model });
  expect(again).toMatchObject({ model: { calls: 0 }, summary: { counts: { patients: 2 } } });
});

test("a folder that holds no run stops the purge before it changes anything", async () => {
  const at = writeFiles({ "notes/a.txt": "Well." });
  await addToCorpus([at("notes")], { corpus: at("corpus") });
  await expect(purge(["a"], { corpora: [at("corpus")], runs: [at("notes")] })).rejects.toThrow(/holds no run/);
  expect((await purge(["a"], { corpora: [at("corpus")] })).notFound).toEqual([]);
  await expect(purge(["a"], {})).rejects.toThrow(/where to purge/);
});
