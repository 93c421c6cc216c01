import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { packagePath } from "../../../../dist/platform/paths.js";
import { byMock, FEW_MEGABYTES, PICO, REPLIES } from "./model-cases.mjs";
import { MEGABYTES, PATIENTS } from "./note-cases.mjs";

const LABELLED = { ...MEGABYTES, small: undefined, usual: 0.3 };
const LABELLED_PATIENTS = { ...PATIENTS, small: undefined, usual: 30 };

function evaluate(task, format, { library, more } = {}) {
  const reply = task === "relations" ? undefined : REPLIES[task];
  return {
    ...LABELLED,
    name: `evaluate ${basename(task)}`,
    command: "evaluate",
    takes: ["index"],
    ...(reply && { reply, usual: FEW_MEGABYTES.usual }),
    library: (_, options) => (library ? [library, options] : ["evaluateTask", task, options]),
    async prepare({ inputs, amount, url }) {
      const gold = await inputs.gold(amount, format);
      return { args: [task], gold, ...(url && byMock(url)), ...(await more?.(inputs, amount)) };
    },
  };
}

/** The scorer wants an index with MeSH ids. This one's only id is made up. */
async function meshIndex(inputs) {
  const record = "*NEWRECORD\nRECTYPE = D\nMH = Aspirin\nMN = D99.999\nUI = D999999\n";
  const release = await inputs.made("d2099.bin", (path) => writeFileSync(path, record));
  return { index: await inputs.madeBy("mesh-index", (index) => ["loadOntology", [release], { index }]) };
}

export const evaluationCases = [
  {
    ...LABELLED_PATIENTS,
    name: "evaluate screening",
    command: "evaluate screening",
    takes: ["index"],
    library: (_, options) => ["evaluateScreening", options],
    prepare: async ({ inputs, amount }) => ({ gold: await inputs.patients(amount, "n2c2") }),
  },
  evaluate("relations", "brat", { library: "evaluateRelations" }),
  evaluate("concepts", "pubtator", { library: "evaluateConcepts", more: meshIndex }),
  evaluate("context", "negex.txt", { library: "evaluateContext" }),
  evaluate("medications", "brat"),
  evaluate("abbreviations", "notes.jsonl"),
  evaluate("entities", "pubtator"),
  evaluate("codes", "codes.csv"),
  evaluate("inference", "pairs.jsonl"),
  evaluate("arms", "ebm-nlp.txt"),
  evaluate("coreference", "pronouns.csv", { more: async (inputs, amount) => ({ notes: await inputs.notes(amount) }) }),
  evaluate(PICO, "answers.jsonl"),
  {
    ...LABELLED_PATIENTS,
    name: "compare",
    command: "compare",
    takes: ["index"],
    library: ([file], options) => ["compare", file, options],
    async prepare({ inputs, amount, out }) {
      return { args: [packagePath("examples/experiment.yaml")], gold: await inputs.patients(amount, "n2c2"), out };
    },
  },
];
