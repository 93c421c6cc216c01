// Copies the shortest abstracts of one split of EBM-NLP (a file) or the PICO Corpus (a folder), for a slow model.
// Usage: node scripts/measure/shortest-abstracts.mjs GOLD SPLIT COUNT OUT
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { idsInSplit } from "../../dist/evaluation/split.js";
import { readText } from "../../dist/platform/files/read-text.js";
import { readAbstracts } from "../../dist/tasks/arms/arms-benchmark.js";

const [gold, split, count, out] = process.argv.slice(2);
const abstracts = await readAbstracts(gold);
const inSplit = idsInSplit(
  abstracts.map(({ note }) => note.id),
  split,
);
const ids = abstracts
  .filter(({ note }) => inSplit.has(note.id))
  .sort((a, b) => a.note.text.length - b.note.text.length)
  .slice(0, Number(count))
  .map(({ note }) => note.id);

if (abstracts[0].isByToken) {
  const documents = readText(gold).split(/^(?=-DOCSTART-)/m);
  writeFileSync(out, documents.filter((text) => ids.includes(/\((.+)\)/.exec(text)?.[1])).join(""));
} else {
  for (const name of ids.flatMap((id) => [`${id}.txt`, `${id}.ann`])) cpSync(join(gold, name), join(out, name));
}
