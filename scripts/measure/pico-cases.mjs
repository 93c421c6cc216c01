// Turns EBM-NLP into gold for the `pico` task: one case a sentence, of those with 60 to 200 characters.
// Usage: node scripts/measure/pico-cases.mjs EBM_NLP_FILE OUT.jsonl
import { writeFileSync } from "node:fs";
import { readAbstracts } from "../../dist/tasks/arms/arms-benchmark.js";

const LABELS = { PAR: "participants", INT: "interventions", OUT: "outcomes" };

function* runsOf(tokens, startsRun) {
  for (let first = 0, next = 1; next <= tokens.length; next++) {
    if (next < tokens.length && !startsRun(tokens[next], tokens[next - 1])) continue;
    yield tokens.slice(first, next);
    first = next;
  }
}

const [gold, out] = process.argv.slice(2);
const lines = [];
for (const { note, labels } of await readAbstracts(gold)) {
  const textOf = (tokens) => note.text.slice(tokens[0].start, tokens.at(-1).end);
  for (const sentence of runsOf(labels, (_, before) => textOf([before]) === ".")) {
    const text = textOf(sentence);
    if (text.length < 60 || text.length > 200) continue;
    const answer = { participants: [], interventions: [], outcomes: [] };
    for (const run of runsOf(sentence, (token, before) => token.type !== before.type)) {
      if (/[a-z\d]/i.test(textOf(run))) answer[LABELS[run[0].type]]?.push(textOf(run));
    }
    lines.push(`${JSON.stringify({ id: `${note.id}-${sentence[0].start}`, patient: note.id, text, answer })}\n`);
  }
}
writeFileSync(out, lines.join(""));
console.log(`${lines.length} cases`);
