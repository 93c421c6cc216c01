import { expect, test } from "vitest";
import { evaluateTask } from "../../../../src/tasks/evaluate.js";
import { writeFiles } from "../../../write-files.js";

const text = "Takes Lasix. Stop Zocor. Takes aspirin. Blue pills. Continue Lasix.";
const drugs = "T1\tDrug 6 11\tLasix\nT2\tDrug 18 23\tZocor\nT3\tDrug 40 44\tBlue\nT4\tDrug 61 66\tLasix\n";
const statuses = ["active", "neither", "active", "active"].map((status, at) => `A${at}\tStatus T${at + 1} ${status}\n`);

test("counts each name once, and scores status on the drugs found", async () => {
  const at = writeFiles({ "1.txt": text, "1.ann": drugs + statuses.join("") });
  const { groups, scores } = await evaluateTask("medications", { gold: at() });
  expect(groups.at(-1)).toMatchObject({ truePositives: 2, falsePositives: 1, falseNegatives: 1 });
  expect(scores).toEqual({ "status accuracy": 0.5, "status accuracy, all active": 0.5 });
});

test("refuses gold without statuses", async () => {
  const at = writeFiles({ "1.txt": text, "1.ann": drugs });
  await expect(evaluateTask("medications", { gold: at() })).rejects.toThrow("attribute Status");
});
