import { expect, it } from "vitest";
import { evaluateContext } from "../../../src/tasks/tagging/evaluate-context.js";
import { writeFiles } from "../../write-files.js";

function kit(...rows) {
  const header = "line\tcondition\tsentence\tnegation\ttemporality\texperiencer";
  return writeFiles({ "kit.tsv": [header, ...rows].join("\r\n") })("kit.tsv");
}

it("scores the conditions that were tagged, and counts the rest", async () => {
  const gold = kit(
    "1\tcough\tHad a cough, but no COUGH now.\tNegated\tRecent\tPatient",
    "2\tfever\tHas FEVER.\tNegated\tRecent\tPatient",
    "3\tgout\tHistory of GOUT.\tAffirmed\tHistorical\tPatient",
    "4\tblorp\tNo BLORP.\tNegated\tRecent\tPatient",
  );
  const { tagged, attributes, misses } = await evaluateContext({ gold });
  expect(tagged).toBe(0.75);
  expect(attributes[0]).toMatchObject({ attribute: "negated", truePositives: 1, falsePositives: 0, falseNegatives: 1 });
  expect(misses).toEqual([
    { line: 5, miss: "not tagged" },
    { line: 3, miss: "missed negated" },
  ]);
});

it("refuses another layout by its line", async () => {
  await expect(evaluateContext({ gold: kit("1,cough,No cough.") })).rejects.toThrow(/line 2/);
});
