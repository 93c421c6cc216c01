// Measures drafting with no model. Each option runs one part:
//   --records FOLDER    ClinicalTrials.gov JSON and XML files; with --draw SEED, also prints 100 rules to read
//   --chia FOLDER       Chia's brat files
//   --mtsamples FILE    mtsamples.csv.gz, which scripts/measure/everyday-criteria/labels.csv labels (model-labelled)
// with [--index DIR] [--split all|development|held-out]
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { formatScores, precisionRecall } from "../../dist/evaluation/precision-recall.js";
import { idsInSplit } from "../../dist/evaluation/split.js";
import { openIndex } from "../../dist/indexing/open-index.js";
import { readText } from "../../dist/platform/files/read-text.js";
import { withFolder } from "../../dist/platform/files/with-folder.js";
import { packagePath } from "../../dist/platform/paths.js";
import { parseBrat } from "../../dist/tasks/drugs/scoring/annotations.js";
import { evaluateScreening } from "../../dist/tasks/evaluate.js";
import { draftProtocols } from "../../dist/tasks/screening/drafting/draft-protocols.js";
import { createGrammar } from "../../dist/tasks/screening/drafting/grammar/create-grammar.js";
import { readTrials } from "../../dist/tasks/screening/drafting/read-trials.js";
import { loadProtocol } from "../../dist/tasks/screening/protocol/load-protocol.js";
import { formatScreeningScores } from "../../dist/tasks/screening/scoring/score-screening.js";
import { overlaps } from "../../dist/text/span.js";

const names = ["records", "draw", "chia", "mtsamples", "index", "split"];
const { values } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
const { split = "all" } = values;
const index = await openIndex(values.index);
const wordsOf = (text) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
const HEADING_WORDS =
  /^(?:(?:in|ex)clusions?|criteria|criterion|eligibility|main|major|general|additional|patient|none|applicable)$/;

async function records(out) {
  const files = readdirSync(values.records)
    .filter((name) => /\.(?:json|xml)(?:\.gz)?$/.test(name))
    .map((name) => join(values.records, name));
  const before = process.cpuUsage();
  const { drafts, empty } = await draftProtocols(files, { index: values.index, out });
  console.log(
    `${drafts.length} protocols (${empty.length} empty) in ${(process.cpuUsage(before).user / 1e6).toFixed(1)} s of CPU`,
  );
  let lost = 0;
  for (const trial of files.flatMap((file) => readTrials(readText(file), file))) {
    const { criteria } = loadProtocol(join(out, `${trial.name}.yaml`), index.ontology);
    const kept = new Set(criteria.flatMap(({ text }) => wordsOf(text)));
    const missing = wordsOf(trial.criteria).filter((word) => !kept.has(word) && !HEADING_WORDS.test(word));
    if (missing.length > 0) console.log(`${trial.name} lacks: ${missing.join(" ")}`);
    lost += missing.length;
  }
  const listed = drafts.flatMap(({ name, criteria }) =>
    criteria.filter(({ id }) => /\d/.test(id)).map((one) => ({ name, ...one })),
  );
  const share = (some) => `${some.length} (${((100 * some.length) / listed.length).toFixed(1)}%)`;
  const ruled = listed.filter(({ rule }) => rule);
  console.log(`All load. Words lost: ${lost}. Criteria, without the age and sex fields: ${listed.length}`);
  console.log(`With a rule: ${share(ruled)}. At the visit: ${share(listed.filter(({ atVisit }) => atVisit))}`);
  if (!values.draw) return;
  const rank = ({ name, id }) => createHash("sha256").update(`${values.draw} ${name} ${id}`).digest("hex");
  for (const { name, id, text, rule } of ruled.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)).slice(0, 100))
    console.log(`${name} ${id} ${text}\n    ${JSON.stringify(rule).replaceAll('"', "")}`);
}

/** A span is right if it overlaps a label of its type. A threshold needs digits, and the numbers of one within the other's. */
function chia() {
  const { read } = createGrammar(index);
  const files = readdirSync(values.chia).filter((name) => name.endsWith(".ann"));
  const trials = idsInSplit(
    files.map((name) => name.split("_")[0]),
    split,
  );
  const counts = Object.fromEntries(
    ["Value", "Condition", "Drug"].map((type) => [type, { truePositives: 0, falsePositives: 0, falseNegatives: 0 }]),
  );
  const typeOf = ({ role, concepts }) =>
    role === "range" || role === "level"
      ? "Value"
      : { disorder: "Condition", finding: "Condition", drug: "Drug" }[concepts?.[0]?.group];
  for (const name of files.filter((name) => trials.has(name.split("_")[0]))) {
    const file = join(values.chia, name);
    const text = readFileSync(file.replace(/ann$/, "txt"), "utf8");
    const standoff = readFileSync(file, "utf8").replace(/^[^T].*/gm, "");
    const numbersIn = ({ start, end }) => text.slice(start, end).match(/\d+/g) ?? [];
    const isScored = (span) => span.type in counts && (span.type !== "Value" || numbersIn(span).length > 0);
    const gold = parseBrat(standoff, { file, text }).entities.filter(isScored);
    const found = [...text.matchAll(/.+/g)]
      .flatMap(({ 0: line, index: at }) =>
        read(line).map((piece) => ({ type: typeOf(piece), start: at + piece.start, end: at + piece.end })),
      )
      .filter(isScored);
    const isWithin = (a, b) => numbersIn(a).every((number) => numbersIn(b).includes(number));
    const agree = (a, b) =>
      a.type === b.type && overlaps(a, b) && (a.type !== "Value" || isWithin(a, b) || isWithin(b, a));
    for (const label of gold)
      counts[label.type][found.some((span) => agree(span, label)) ? "truePositives" : "falseNegatives"]++;
    for (const span of found) if (!gold.some((label) => agree(span, label))) counts[span.type].falsePositives++;
  }
  const both = Object.entries(counts.Drug).map(([key, count]) => [key, count + counts.Condition[key]]);
  const rows = Object.entries({ ...counts, "Condition and Drug": Object.fromEntries(both) });
  console.log(`${trials.size} trials`);
  console.log(
    formatScores(
      "type",
      rows.map(([type, count]) => ({ type, ...count, ...precisionRecall(count) })),
    ),
  );
}

async function everyday(folder) {
  const protocol = join(folder, "everyday.yaml");
  await draftProtocols([packagePath("scripts/measure/everyday-criteria/criteria.txt")], {
    index: values.index,
    out: protocol,
  });
  const gold = packagePath("scripts/measure/everyday-criteria/labels.csv");
  const options = {
    gold,
    protocol,
    split,
    index: values.index,
    notes: [values.mtsamples],
    textColumn: "transcription",
  };
  console.log(formatScreeningScores(await evaluateScreening(options)));
}

if (values.records) await withFolder(undefined, records);
if (values.chia) chia();
if (values.mtsamples) await withFolder(undefined, everyday);
index.close();
