// A blind audit of the rules' verdicts on public notes. README.md has the steps.
// usage: node scripts/measure/audit/audit.mjs draw DATA CRITERIA.tsv ROUND.tsv --sheets DIR [--split NAME] [--decided N] [--searched N]
//        node scripts/measure/audit/audit.mjs score DATA CRITERIA.tsv ROUND.tsv [--misses]
// --chartsift PATH names another build's main.js.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { seededOrder } from "../../../dist/evaluation/split.js";
import { readDataTable } from "../../../dist/platform/tables/read-data-table.js";
import { readDocuments } from "../assertions/documents.mjs";

const MOST_PER_CRITERION = 0.03;
const SHEET_CHARACTERS = 90_000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    chartsift: { type: "string", default: fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url)) },
    sheets: { type: "string" },
    split: { type: "string", default: "held-out" },
    decided: { type: "string", default: "300" },
    searched: { type: "string", default: "150" },
    misses: { type: "boolean" },
  },
});
const [action, data, criteriaFile, roundFile] = positionals;
const criteria = readDataTable(criteriaFile).map((row, at) => ({ ...row, id: `I${at + 1}` }));
const documents = readDocuments(data, ["mtsamples", "aci-bench", "maccrobat"]);
const patientOf = ({ set, id }) => `${set}-${id}`;

/** Drafts the criteria, with no editing, and screens each note as a patient. Gives a look-up of the verdicts. */
function screen(notes) {
  const folder = mkdtempSync(join(tmpdir(), "chartsift-audit-"));
  const [protocol, input, out] = ["protocol.yaml", "notes.jsonl", "out"].map((name) => join(folder, name));
  const run = (args, stdin) =>
    execFileSync(process.execPath, [options.chartsift, ...args], { input: stdin, stdio: "pipe" });
  try {
    writeFileSync(protocol, run(["protocol", "draft"], criteria.map(({ criterion }) => `- ${criterion}\n`).join("")));
    const drafted = readFileSync(protocol, "utf8").match(/^ {2}- id: /gm).length;
    if (drafted !== criteria.length) throw new Error(`${criteria.length} criteria were drafted as ${drafted}.`);
    const lines = notes.map((note) =>
      JSON.stringify({ id: patientOf(note), patient: patientOf(note), text: note.text }),
    );
    writeFileSync(input, lines.join("\n"));
    run(["screen", input, "--protocol", protocol, "--include-deceased", "--out", out]);
    const rows = readFileSync(join(out, "verdicts.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const verdicts = new Map(rows.map((row) => [`${row.patient} ${row.criterion}`, row]));
    return ({ note, criterion }) => verdicts.get(`${patientOf(note)} ${criterion.id}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const isDecided = (row) => row?.decidedBy === "rules" && (row.verdict === "met" || row.verdict === "not met");

/** At random, but that no criterion takes over: a third of all notes give an age. */
function sample(pairs, count, seed) {
  const byKey = new Map(pairs.map((pair) => [`${patientOf(pair.note)} ${pair.criterion.id}`, pair]));
  const taken = new Map();
  const hasRoom = ({ criterion }) =>
    taken.set(criterion, (taken.get(criterion) ?? 0) + 1).get(criterion) <= count * MOST_PER_CRITERION;
  return seededOrder(byKey.keys(), seed)
    .map((key) => byKey.get(key))
    .filter(hasRoom)
    .slice(0, count);
}

function draw() {
  if (existsSync(roundFile)) throw new Error(`${roundFile} is drawn already.`);
  if (!["held-out", "development"].includes(options.split)) throw new Error("--split is held-out or development.");
  const notes = documents.filter(({ isHeldOut }) => isHeldOut === (options.split === "held-out"));
  const verdictOf = screen(notes);
  const pairs = criteria.flatMap((criterion) => notes.map((note) => ({ note, criterion })));
  const seed = basename(roundFile);
  const decided = sample(
    pairs.filter((pair) => isDecided(verdictOf(pair))),
    Number(options.decided),
    seed,
  );
  const isFound = ({ note, criterion }) => new RegExp(criterion.search, "i").test(note.text);
  const searched = sample(pairs.filter(isFound), Number(options.searched), `${seed} searched`);
  const drawn = [
    ...decided.map((pair) => ({ ...pair, drawn: "decided" })),
    ...searched.map((pair) => ({ ...pair, drawn: "searched" })),
  ];

  // The judge sees whole notes and criteria, and nothing of the verdicts or of how a pair was drawn.
  const rows = [];
  const sheets = [""];
  for (const note of notes) {
    const own = drawn.filter((pair) => pair.note === note).sort((a, b) => a.criterion.id.localeCompare(b.criterion.id));
    if (own.length === 0) continue;
    if (sheets.at(-1).length > SHEET_CHARACTERS) sheets.push("");
    const questions = own.map(({ criterion, drawn }) => {
      rows.push([rows.length + 1, note.set, note.id, criterion.id, drawn, "-"].join("\t"));
      return `Q${rows.length}: ${criterion.criterion}\n`;
    });
    sheets[sheets.length - 1] += `=====\n${questions.join("")}${note.text}\n`;
  }
  mkdirSync(options.sheets, { recursive: true });
  for (const [at, sheet] of sheets.entries()) writeFileSync(join(options.sheets, `sheet-${at + 1}.txt`), sheet);
  writeFileSync(roundFile, `question\tset\tdocument\tcriterion\tdrawn\tanswer\n${rows.join("\n")}\n`);
  console.log(`${rows.length} questions on ${sheets.length} sheets`);
}

function score() {
  const pairs = readDataTable(roundFile).map((row) => ({
    ...row,
    note: documents.find(({ set, id }) => set === row.set && id === row.document),
    criterion: criteria.find(({ id }) => id === row.criterion),
  }));
  const unanswered = pairs.find(({ answer }) => !["yes", "no", "unclear"].includes(answer));
  if (unanswered) throw new Error(`Question ${unanswered.question} has no answer.`);
  const verdictOf = screen([...new Set(pairs.map(({ note }) => note))]);
  const isRight = (pair) =>
    isDecided(verdictOf(pair)) && verdictOf(pair).verdict === { yes: "met", no: "not met" }[pair.answer];
  const rulesOut = (pair) => verdictOf(pair).verdict === (pair.criterion.kind === "exclusion" ? "met" : "not met");
  const drawn = pairs.filter((pair) => pair.drawn === "decided");
  const decided = drawn.filter((pair) => isDecided(verdictOf(pair)));
  const plain = pairs.filter((pair) => pair.drawn === "searched" && pair.answer === "yes");
  const shares = {
    "Rule-outs that are right": decided.filter(rulesOut),
    "Decided verdicts that are right": decided,
    "Of the drawn verdicts that the note settles, those decided rightly": drawn.filter(
      ({ answer }) => answer !== "unclear",
    ),
    "Plainly true cases that are found": plain,
  };
  for (const [name, all] of Object.entries(shares)) {
    const right = all.filter(isRight).length;
    console.log(`${name}: ${right} of ${all.length} (${((100 * right) / all.length).toFixed(1)}%)`);
  }
  const isMiss = (pair) =>
    !isRight(pair) &&
    (isDecided(verdictOf(pair)) || pair.answer === "yes" || (pair.drawn === "decided" && pair.answer === "no"));
  for (const pair of options.misses ? pairs.filter(isMiss) : []) {
    const { verdict, reason, evidence } = verdictOf(pair);
    const { text } = pair.note;
    const at = evidence[0]?.start ?? text.search(new RegExp(pair.criterion.search, "i"));
    const around = text.slice(Math.max(0, at - 130), at + 130).replace(/\s+/g, " ");
    console.log(
      `\nQ${pair.question} ${patientOf(pair.note)} ${pair.criterion.criterion}: judged ${pair.answer}, got ${verdict} (${reason})\n  ${around}`,
    );
  }
}

({ draw, score })[action]();
