// Writes 0.2.0-index.tar.gz: node tests/released/write-index-fixture.mjs BUILT_CHECKOUT_OF_0.2.0
// That release runs with a starter of a few rows, so today's starter is a changed one and the fixture stays small.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { transformSync } from "esbuild";

const checkout = resolve(process.argv[2]);
const here = dirname(fileURLToPath(import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "chartsift-"));
for (const part of ["dist", "package.json", "ontology/rules", "prompts", "protocols", "tasks"])
  cpSync(join(checkout, part), join(scratch, part), { recursive: true });
symlinkSync(join(checkout, "node_modules"), join(scratch, "node_modules"));
mkdirSync(join(scratch, "ontology/lab"));

const letters = [..."abcdefghijklmnopqrstuvwxyz."];
const tokens = ["[UNK]", "[CLS]", "[SEP]", "zorbamycin", ...letters, ...letters.map((letter) => `##${letter}`)];
const files = {
  // Today's starter has no "glimmer fever" or "tight pipes", and Plavix is clopidogrel.
  "ontology/drug/few.tsv": "name\tbrands\naspirin\tPlavix\nwarfarin\n",
  "ontology/disorder/few.tsv": "name\tsynonyms\nhypertension\ttight pipes\nglimmer fever\n",
  "work/invented.obo": `format-version: 1.2\nontology: xx\n
[Term]\nid: XX:1\nname: examplitis\n
[Term]\nid: XX:2\nname: blue examplitis\nis_a: XX:1\n`,
  "work/local.csv": "term,concept,group\nsqueeze disease,tight pipes,\nzorbamycin,,drug\n",
  "work/notes.csv": `patient,date,text
a1,2025-01-05,Diagnosed with blue examplitis. History of squeeze disease. Takes zorbamycin.
b2,2025-01-06,Diagnosed with examplitis. History of atrial fibrillation.\n`,
  "work/trial.yaml": `name: trial
criteria:
  - { id: EX, kind: inclusion, question: Examplitis?, rule: { mention: examplitis } }
  - { id: HTN, kind: exclusion, question: Hypertension?, rule: { mention: hypertension } }\n`,
  "base/tokenizer.json": JSON.stringify({
    added_tokens: ["[CLS]", "[SEP]"].map((content) => ({ id: tokens.indexOf(content), content, special: true })),
    normalizer: { type: "BertNormalizer", lowercase: true, clean_text: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
    },
  }),
  // In place of PyTorch: the model looks each token up in a table, in which only "zorbamycin" is a drug.
  "trainer.cjs": `#!${process.execPath}
const fs = require("fs");
const { onnx } = require("./node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js");
const { labels, layout, checks, base, out } = JSON.parse(fs.readFileSync(process.argv.at(-1)));
const width = layout.labels + layout.ranks + 2 * layout.width;
const rows = Array.from({ length: ${tokens.length} }, (_, id) =>
  Array.from({ length: width }, (_, at) => (labels[at] === (id === 3 ? "B-Drug" : "O") ? 9 : 0)));
const graph = {
  name: "lookup",
  node: [{ opType: "Gather", input: ["table", "input_ids"], output: ["logits"] }],
  initializer: [{ name: "table", dataType: 1, dims: [rows.length, width], floatData: rows.flat() }],
  input: [{ name: "input_ids", type: { tensorType: { elemType: 7, shape: { dim: [{ dimParam: "b" }, { dimParam: "n" }] } } } }],
  output: [{ name: "logits", type: { tensorType: { elemType: 1 } } }],
};
const weights = onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
fs.mkdirSync(out + "/onnx", { recursive: true });
for (const name of ["model", "model_quantized"]) fs.writeFileSync(out + "/onnx/" + name + ".onnx", weights);
fs.copyFileSync(base + "/tokenizer.json", out + "/tokenizer.json");
console.log(JSON.stringify({ result: checks.map(({ ids }) => ids.flatMap((id) => rows[id])) }));`,
};
for (let id = 0; id < 9; id++) {
  files[`brat/${id}.txt`] = `Takes zorbamycin.${" Well.".repeat(id)}`;
  files[`brat/${id}.ann`] = "T1\tDrug 6 16\tzorbamycin\n";
}
for (const [name, text] of Object.entries(files)) {
  mkdirSync(dirname(join(scratch, name)), { recursive: true });
  writeFileSync(join(scratch, name), text, { mode: name.endsWith(".cjs") ? 0o700 : 0o600 });
}

const work = join(scratch, "work");
process.chdir(work);
process.env.CHARTSIFT_PYTHON = join(scratch, "trainer.cjs");
const old = await import(join(scratch, "dist/index.js"));
const { openCohort } = await import(join(scratch, "dist/report/review/open-cohort.js"));
const { code } = transformSync(readFileSync(join(here, "../indexing/letter-model.ts"), "utf8"), { loader: "ts" });
const embeddingModel = (await import(`data:text/javascript,${encodeURIComponent(code)}`)).letterModel();

await old.loadOntology(["invented.obo"], { defaultGroup: "disorder" });
await old.loadOntology(["local.csv"]);
await old.embedOntology({ embeddingModel });
await old.embedOntology({ embeddingModel, chunkTokens: 200 });
await old.addToCorpus(["notes.csv"], { corpus: "corpus" });
await old.screen(["corpus"], { protocol: "trial.yaml", out: "screened" });
const cohort = openCohort("screened");
cohort.decide({ patient: "a1", criterion: "HTN", verdict: "not met", comment: "A white-coat reading." }, "Ana");
cohort.decide({ patient: "b2", criterion: "EX", verdict: "met", comment: "" }, "Ana");
cohort.close();
await old.finetune(["../brat"], { task: "relations", base: "../base", out: "encoder", seeds: 1 });

const kept = ["index", "corpus", "screened", "encoder", "notes.csv", "trial.yaml"];
execFileSync("tar", ["--owner=0", "--group=0", "-czf", join(here, "0.2.0-index.tar.gz"), ...kept]);
rmSync(scratch, { recursive: true });
