import { expect, test } from "vitest";
import { substituteShortForms } from "../../../src/tasks/abbreviations/abbreviations-benchmark.js";
import { readInventory } from "../../../src/tasks/abbreviations/inventory.js";
import { evaluateTask } from "../../../src/tasks/evaluate.js";
import { writeFiles } from "../../write-files.js";

test("scores CASI's lines, with both baselines", async () => {
  const lines = [
    "CVA|costovertebral angle|CVA|3|5|EXAM|No CVA tenderness.",
    "CVA|cerebrovascular accident|CVA.|11|14||History of CVA.",
    "CVA|cerebrovascular accident|CVA|8|10||Embolic CVA, caf\xe9.",
    "CVA|cerebrovascular accident|CVA|5|7||Left CVA tenderness.",
    "CVA|UNSURED SENSE|CVA|0|2||CVA",
  ];
  const at = writeFiles({ "casi.txt": Buffer.from(lines.join("\r\n"), "latin1"), "bad.txt": `${lines[0]}\nCVA|x` });
  const { scores } = await evaluateTask("abbreviations", { gold: at("casi.txt") });
  expect(scores).toEqual({
    "short forms": 1,
    accuracy: 0.75,
    "macro F1": expect.closeTo((2 / 3 + 4 / 5) / 2),
    "accuracy, random": 0.5,
    "macro F1, random": expect.closeTo((1 / 3 + 3 / 5) / 2),
    "accuracy, most common": 0.75,
    "macro F1, most common": expect.closeTo(3 / 7),
  });
  await expect(evaluateTask("abbreviations", { gold: at("bad.txt") })).rejects.toThrow("not a line of CASI");
});

test("reverse substitution replaces every long form of the mixed short forms, and no other", async () => {
  const texts = ["On Room Air, then room air. Chest pain.", "The right atrial size. Chest pain."];
  const notes = texts.map((text, id) => ({ id: `${id}`, patient: `${id}`, text }));
  expect(substituteShortForms(notes, await readInventory())).toMatchObject([
    { note: { text: "On RA, then RA. Chest pain." }, target: { start: 3, end: 5 }, sense: "room air" },
    { target: { start: 12, end: 14 }, sense: "room air" },
    { note: { text: "The RA size. Chest pain." }, target: { start: 4, end: 6 }, sense: "right atrium" },
  ]);
});

test("refuses notes that give no case", async () => {
  const at = writeFiles({ "note.txt": "On room air." });
  await expect(evaluateTask("abbreviations", { gold: at("note.txt") })).rejects.toThrow("no two senses");
});
