// Trains the assertion classifier on the development documents, and writes its weights to ontology/rules/.
// usage: node scripts/measure/assertions/train.mjs DATA
import { writeFileSync } from "node:fs";
import { openStarter } from "../../../dist/indexing/open-index.js";
import { WEIGHTS_FILE } from "../../../dist/mapper/assertion/assertion.js";
import { rulesPath } from "../../../dist/text/load-phrase-table.js";
import { readExamples } from "./examples.mjs";
import { learn } from "./learn.mjs";

const LONGEST_ENTRY = 8;

const { mapper } = await openStarter();

/** An entry of a list is a statement also as a note by itself, "Asthma.", of which the documents have none. */
function standingAlone({ mention, tagged, label }) {
  const { firstToken, lastToken, bodyToken, start, end } = tagged.sentences[mention.sentence];
  if (!["current", "past"].includes(label) || bodyToken > firstToken || lastToken - firstToken > LONGEST_ENTRY)
    return [];
  const before = tagged.note.text.slice(start, mention.start).replace(/^[\d\W]+/, "");
  const text = before + tagged.note.text.slice(mention.start, end).replace(/[,\s]+$/, "");
  const alone = mapper.tag({ ...tagged.note, text });
  const found = alone.mentions.find(
    (other) => other.start === before.length && other.concept?.id === mention.concept?.id,
  );
  return found ? [{ mention: found, tagged: alone, label }] : [];
}

const examples = (await readExamples(process.argv[2])).filter(({ document }) => !document.isHeldOut);
// The public notes have few forms and few traps, so the written passages count twice.
const written = examples.filter(({ document }) => document.set === "written");
const entries = examples.filter(({ mention }) => mention.concept?.group !== "finding").flatMap(standingAlone);
const { keys, values, step } = learn([...examples, ...written, ...entries]);
const weights = { step, keys, values: Buffer.from(values.buffer).toString("base64") };
writeFileSync(rulesPath(WEIGHTS_FILE), `${JSON.stringify(weights)}\n`);
console.log(`${keys.length} features, from ${examples.length} mentions`);
