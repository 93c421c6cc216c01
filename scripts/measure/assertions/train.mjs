// Trains the assertion classifier on the development documents, and writes its weights to ontology/rules/.
// usage: node scripts/measure/assertions/train.mjs DATA
import { writeFileSync } from "node:fs";
import { WEIGHTS_FILE } from "../../../dist/mapper/assertion/assertion.js";
import { rulesPath } from "../../../dist/text/load-phrase-table.js";
import { readExamples } from "./examples.mjs";
import { learn } from "./learn.mjs";

const examples = (await readExamples(process.argv[2])).filter(({ document }) => !document.isHeldOut);
// The public notes have few forms and few traps, so the written passages count twice.
const written = examples.filter(({ document }) => document.set === "written");
const { keys, values, step } = learn([...examples, ...written]);
const weights = { step, keys, values: Buffer.from(values.buffer).toString("base64") };
writeFileSync(rulesPath(WEIGHTS_FILE), `${JSON.stringify(weights)}\n`);
console.log(`${keys.length} features, from ${examples.length} mentions`);
