import { expect, test } from "vitest";
import { readAnswers } from "../../../../src/tasks/drugs/scoring/read-answers.js";
import { readCorpus } from "../../../../src/tasks/drugs/scoring/read-corpus.js";
import { scoreRelations } from "../../../../src/tasks/drugs/scoring/score-relations.js";
import { writeFiles } from "../../../write-files.js";

const TEXT = "Started warfarin 5 mg once daily for atrial fibrillation.";

/** Entities as "Type start end", and relations as the numbers of their value and drug. */
function standoff(entities, links = []) {
  const typeOf = (number) => entities[number - 1].split(" ")[0];
  return [
    ...entities.map((entity, at) => `T${at + 1}\t${entity}\tx`),
    ...links.map(([value, drug], at) => `R${at + 1}\t${typeOf(value)}-Drug Arg1:T${value} Arg2:T${drug}`),
  ].join("\n");
}

async function score(files) {
  const at = writeFiles({ "gold/1.txt": TEXT, "gold/2.txt": "Aspirin", ...files });
  const corpus = await readCorpus(at("gold"));
  const notes = corpus.notes.map(({ note }) => note);
  return scoreRelations(corpus, await readAnswers(at("system"), notes));
}

const figures = ({ precision, recall, f1 }) => [precision, recall, f1].map((each) => each.toFixed(4)).join(" ");
const toFirst = (...values) => values.map((value) => [value, 1]);

test("gives the official evaluator's figures", async () => {
  const { concepts, relations, misses } = await score({
    "gold/1.ann": standoff(["Drug 8 16", "Strength 17 21", "Frequency 22 32", "Reason 37 56"], toFirst(2, 3, 4)),
    "gold/2.ann": standoff(["Drug 0 7"]),
    "system/1.ann": standoff(
      ["Drug 8 16", "Dosage 17 21", "Frequency 27 32", "Reason 37 43", "Reason 44 56"],
      toFirst(2, 3, 5),
    ),
    "system/2.ann": standoff(["Drug 0 7"]),
  });
  const table = [concepts, relations].flatMap(({ strict, lenient }) =>
    ["micro", "macro"].map((row) => `${figures(strict[row])} | ${figures(lenient[row])}`),
  );
  expect(table).toEqual([
    "0.3333 0.4000 0.3636 | 0.8000 0.8000 0.8000",
    "0.6000 0.6250 0.6111 | 0.8750 0.8750 0.8750",
    "0.0000 0.0000 0.0000 | 0.6667 0.6667 0.6667",
    "0.0000 0.0000 0.0000 | 0.3333 0.3333 0.3333",
  ]);
  expect(misses.map(({ kind, type, value }) => `${kind} ${type} ${value}`)).toEqual([
    "missed Strength 5 mg",
    "spurious Dosage 5 mg",
  ]);
});

test.each([
  ["one span over two is one hit and one miss", ["Reason 37 43", "Reason 44 56"], ["Reason 37 56"], [1, 0, 1]],
  ["touching is not overlapping", ["Reason 37 43"], ["Reason 43 56"], [0, 1, 1]],
  ["fragments count from first to last", ["Reason 37 40;50 56"], ["Reason 42 45"], [1, 0, 0]],
  [
    "a dropped span still claims",
    ["Reason 37 43", "Reason 44 56"],
    ["Reason 37 40", "Reason 37 56", "Reason 50 56"],
    [1, 0, 1],
  ],
])("%s", async (_, gold, system, expected) => {
  const { concepts } = await score({ "gold/1.ann": standoff(gold), "system/1.ann": standoff(system) });
  const { truePositives, falsePositives, falseNegatives } = concepts.lenient.micro;
  expect([truePositives, falsePositives, falseNegatives]).toEqual(expected);
});

test("a note with no answer counts as wrong", async () => {
  const drug = standoff(["Drug 0 7"]);
  const { concepts } = await score({ "gold/1.ann": drug, "gold/2.ann": drug, "system/1.ann": drug });
  expect(concepts.strict.micro.recall).toBe(0.5);
});

test.each([
  ["a broken line", { "system/1.ann": "T1\tDrug eight\twarfarin" }, "line 1"],
  ["an unknown id", { "system/1.ann": "R1\tADE-Drug Arg1:T1 Arg2:T2" }, "names T1"],
  ["a folder of something else", { "system/9.ann": "" }, "no .ann file of the gold's"],
  [
    "a run on other text",
    { "system/relations.jsonl": '{"note":"1","drug":{"start":0,"end":3,"text":"ASA"}}' },
    "other text",
  ],
])("refuses %s", async (_, files, message) => {
  await expect(score({ "gold/1.ann": "", ...files })).rejects.toThrow(message);
});
