import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { compare, distill, extractTask, finetune, pretrain, trainVocabulary } from "../../src/index.js";
import { openWordPieces } from "../../src/models/encoder/word-pieces.js";
import { importOnnxRuntime } from "../../src/models/onnx-runtime.js";
import { findPython } from "../../src/training/open-trainer.js";
import { chartsift } from "../cli/chartsift.js";
import { inventedCases } from "./invented-cases.js";

// Each test goes on from the one before: a vocabulary, a model from scratch, and then its tasks.
describe.runIf(process.env.CHARTSIFT_TEST_TRAINING)("a tiny model, really trained", { timeout: 900_000 }, () => {
  let folder = "";
  const at = (...names) => join(folder, ...names);
  const rowsIn = (...names) =>
    readFileSync(at(...names), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const writeRows = (name, rows) => writeFileSync(at(name), rows.map((row) => JSON.stringify(row)).join("\n"));
  const cases = inventedCases(150);
  const tiny = () => ({ base: at("pretrained"), seeds: 1, epochs: 20, learningRate: 1e-3, batchTokens: 128 });
  const scoreOf = ({ scores }) => scores[0].median;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "chartsift-test-"));
    mkdirSync(at("brat"));
    for (const [id, { text, ann }] of cases.entries()) {
      writeFileSync(at("brat", `${id}.txt`), text);
      writeFileSync(at("brat", `${id}.ann`), ann);
    }
    writeRows(
      "notes.jsonl",
      cases.map(({ text }, id) => ({ id, text })),
    );
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it("learns a vocabulary that TypeScript and Python read alike, though another cannot be found", async () => {
    const warnings = [];
    const options = { out: at("vocabulary"), against: [at("none")], onWarning: (warning) => warnings.push(warning) };
    const { lengths } = await trainVocabulary([at("notes.jsonl")], options);
    expect(lengths[0].mean).toBeLessThan(13);
    expect(warnings.at(-1)).toContain("Not compared with");

    const text = "HbA1c 7.2%, 38°C; naïve β-blocker “warfarin”\tq4–6h\n(≥2×) 😀 x_y $5";
    const script =
      "import sys, tokenizers; print(tokenizers.Tokenizer.from_file(sys.argv[1]).encode(sys.argv[2]).ids[1:-1])";
    const ids = execFileSync(await findPython({}), ["-c", script, at("vocabulary", "tokenizer.json"), text]);
    expect(openWordPieces(await importOnnxRuntime(""), at("vocabulary")).split(text).ids).toEqual(JSON.parse(ids));
  });

  it("pre-trains in two processes, and resumes after a stop", async () => {
    const options = {
      out: at("pretrained"),
      vocabulary: at("vocabulary"),
      steps: 30,
      batch: 4,
      checkpointEvery: 5,
      processes: 2,
    };
    const stop = new AbortController();
    const onStep = (stage, done) => stage === "Pre-training" && done > 7 && stop.abort(new Error("stopped"));
    await expect(pretrain([at("notes.jsonl")], { ...options, onStep, signal: stop.signal })).rejects.toThrow("stopped");
    expect(readdirSync(at("pretrained"))).toEqual([expect.stringMatching(/^checkpoints-/)]);
    await expect(pretrain([at("notes.jsonl")], { ...options, steps: 31 })).rejects.toThrow("other notes or settings");

    const { phases, resumedAt } = await pretrain([at("notes.jsonl")], options);
    expect(resumedAt).toBeGreaterThanOrEqual(5);
    expect(phases.map(({ length, steps }) => [length, steps])).toEqual([
      [128, 20],
      [512, 10],
    ]);
    for (const { before, after } of phases) expect(after).toBeLessThan(before - 1);
    expect(readdirSync(at("pretrained"))).not.toContainEqual(expect.stringMatching(/^checkpoints-|^\.work/));
  });

  it("fine-tunes relations, agrees with PyTorch, and reads for extract and compare", async () => {
    const trained = await finetune([at("brat")], { ...tiny(), task: "relations", seeds: 2, out: at("drugs") });
    expect(trained.scores[0].bySeed).toEqual([expect.any(Number), expect.any(Number)]);
    expect(scoreOf(trained)).toBeGreaterThan(0.9);
    expect(trained.agreement.full.largest).toBeLessThan(1e-3);
    expect(trained.agreement.quantised.mean).toBeLessThan(0.2);
    expect(readFileSync(at("drugs", "README.md"), "utf8")).toContain("strict F1");
    for (const name of ["", "onnx/model_quantized.onnx"]) expect(statSync(at("drugs", name)).mode & 0o077).toBe(0);
    expect(readFileSync(at("drugs", "onnx/model.onnx"), "latin1")).not.toContain("site-packages");

    writeFileSync(at("new.txt"), "She takes insulin. Then codeine caused chest pain.");
    expect(chartsift("extract", "relations", at("new.txt"), "--model", at("drugs"), "--out", at("run")).status).toBe(0);
    expect(rowsIn("run", "relations.jsonl")).toMatchObject([
      { type: "ADE", drug: { text: "codeine" }, value: { text: "chest pain" }, decidedBy: "encoder" },
    ]);

    writeFileSync(
      at("e.yaml"),
      "task: relations\ngold: brat\nsplit: held-out\nmatch: strict\narms:\n- { reader: [rules, encoder], model: drugs }",
    );
    const { comparison } = await compare(at("e.yaml"), { out: at("compared") });
    expect(comparison.arms.map(({ name }) => name)).toEqual(["rules", "encoder"]);
  });

  it("codes notes", async () => {
    const codes = { rash: "R21", nausea: "R11.0", dizziness: "R42", "chest pain": "R07.9", fever: "R50.9" };
    writeFileSync(
      at("codes.csv"),
      `id,text,codes\n${cases.map(({ text, harm }, id) => `${id},${text},${codes[harm]}\n`).join("")}`,
    );
    expect(scoreOf(await finetune([at("codes.csv")], { ...tiny(), task: "codes", out: at("codes") }))).toBeGreaterThan(
      0.9,
    );
  });

  it("judges pairs", async () => {
    const label = (text) => (text.startsWith("She") ? "entailment" : "contradiction");
    writeRows(
      "pairs.jsonl",
      cases.map(({ text }) => ({ premise: text, hypothesis: "She takes a drug.", label: label(text) })),
    );
    const trained = await finetune([at("pairs.jsonl")], { ...tiny(), epochs: 5, task: "inference", out: at("pairs") });
    expect(scoreOf(trained)).toBeGreaterThan(0.9);
  });

  it("distils a run's senses, from its folder alone", async () => {
    const sentences = ["No CVA tenderness.", "History of CVA with weakness."];
    writeRows(
      "senses.jsonl",
      cases.map(({ text }, id) => ({ id, text: `${text} ${sentences[id % 2]}` })),
    );
    await extractTask("abbreviations", [at("senses.jsonl")], { out: at("teacher") });
    // It mixes the senses up, so that some labels are cut.
    const embeddingModel = { name: "order", embed: async (texts) => texts.map((_, place) => [place, 50]) };
    const student = await distill(at("teacher"), { ...tiny(), epochs: 8, embeddingModel, out: at("student") });
    expect(student.teacher.cut).toBeGreaterThan(0);
    expect(student.teacher.cut).toBeLessThanOrEqual(Math.round(student.teacher.labels / 4));
    expect(scoreOf(student)).toBeGreaterThan(0.9);

    await extractTask("abbreviations", [at("senses.jsonl")], { model: at("student"), out: at("student-run") });
    const senses = rowsIn("student-run", "abbreviations.jsonl").map(({ value }) => value);
    expect(senses.slice(0, 2)).toEqual(["costovertebral angle", "cerebrovascular accident"]);
  });
});
