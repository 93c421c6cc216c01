// What the cascade saves on the n2c2 protocol, and how the rules and a model each score on the questions passed on.
// Usage: node scripts/measure/measure-cascade.mjs GOLD [NOTES...] [--text-column NAME] [--model FILE.gguf] [--out FOLDER]
// Tokens are dry runs' estimates. As in n2c2's scoring, `unknown` counts as `not met`.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { idsInSplit } from "../../dist/evaluation/split.js";
import { withFolder } from "../../dist/platform/files/with-folder.js";
import { formatTable } from "../../dist/platform/format.js";
import { plainName } from "../../dist/platform/tables/find-header.js";
import { screen } from "../../dist/tasks/run.js";
import { readGold } from "../../dist/tasks/screening/scoring/read-gold.js";
import { readVerdicts } from "../../dist/tasks/screening/scoring/score-screening.js";
import { byConcepts } from "../../dist/tasks/screening/select-sentences.js";

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "text-column": text, model: text, out: text },
});
const [goldPath, ...given] = positionals;
const { labels, notes: goldNotes } = await readGold(goldPath);
const notes = given.length > 0 ? given : goldNotes;
const patients = new Set(labels.patients.keys());
const common = { protocol: "n2c2-2018", patients, textColumn: values["text-column"] };
const keyOf = (patient, criterion) => `${plainName(criterion)} ${patient}`;

await withFolder(values.out, async (folder) => {
  const passedOn = new Set();
  function noting(selection) {
    const passages = byConcepts(selection);
    if (passages.length > 0) passedOn.add(keyOf(passages[0].note.patient, selection.criterion.id));
    return passages;
  }
  const costs = [];
  for (const [name, options] of Object.entries({
    "model, whole record": { reader: "model", knowledge: "none" },
    "model, concepts": { reader: "model" },
    "cascade, --ask-all": { askAll: true, knowledge: noting },
    cascade: {},
  })) {
    const dry = { out: join(folder, "dry"), model: "any", baseUrl: "http://localhost/v1", dryRun: true };
    const { model } = await screen(notes, { ...common, ...dry, ...options });
    const saving = (costs[0]?.[2] ?? model.promptTokens) / model.promptTokens;
    costs.push([name, model.calls, model.promptTokens, model.calls > 0 ? saving.toFixed(1) : "no call"]);
  }
  console.log(formatTable(["reader", "calls", "prompt tokens", "times fewer"], costs));
  const questions = patients.size * labels.criteria.size;
  console.log(
    `\nPassed on with --ask-all: ${passedOn.size} of ${questions} questions (${((100 * passedOn.size) / questions).toFixed(1)}%).\n`,
  );

  const scores = [];
  for (const [reader, model] of [["rules"], ...(values.model ? [["cascade", values.model]] : [])]) {
    const out = join(folder, reader);
    await screen(notes, { ...common, out, model, askAll: true });
    for (const split of ["all", "held-out"]) {
      const inSplit = idsInSplit(patients, split);
      const tally = { scored: 0, right: 0, answered: 0, wrongAnswers: 0 };
      for await (const { patient, criterion, verdict } of readVerdicts(out)) {
        const label = labels.patients.get(patient).get(plainName(criterion));
        if (!inSplit.has(patient) || !passedOn.has(keyOf(patient, criterion)) || !label || label === "unclear")
          continue;
        const isAnswer = verdict === "met" || verdict === "not met";
        tally.scored++;
        tally.right += (verdict === "unknown" ? "not met" : verdict) === label;
        tally.answered += isAnswer;
        tally.wrongAnswers += isAnswer && verdict !== label;
      }
      scores.push([reader, split, ...Object.values(tally)]);
    }
  }
  console.log(formatTable(["reader", "split", "labelled", "right", "answered", "answered wrongly"], scores));
});
