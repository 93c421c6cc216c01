import { expect, it } from "vitest";
import { createPieceReader } from "../../../src/tasks/inference/rules/premise.js";
import { tagText } from "../../mapper/tag-text.js";

it.each([
  ["The creatinine exceeded 2", [2, Infinity]],
  ["The stay was longer than 3 days", [3, Infinity]],
  ["The platelets were at or below 50", [-Infinity, 50]],
  ["The creatinine went up to 2", [2, 2]],
])("reads the value claimed in %j", (text, expected) => {
  const value = createPieceReader()(tagText(text)).find(({ role }) => role === "value")?.value;
  expect([value?.low, value?.high]).toEqual(expected);
});
