import fc from "fast-check";
import { expect, test } from "vitest";
import { openIndex } from "../../../../src/indexing/open-index.js";
import { starterId } from "../../../../src/ontology/concept.js";
import { splitCell } from "../../../../src/platform/tables/read-data-table.js";
import { loadGrammar } from "../../../../src/tasks/drugs/rules/load-grammar.js";
import { extractText } from "../extract-text.js";

const grammar = loadGrammar();

test("every name in effects.tsv is in the starter vocabulary", async () => {
  const { ontology } = await openIndex();
  const names = grammar.effects.flatMap((row) => Object.values(row).flatMap(splitCell));
  expect(names.filter((name) => !ontology.conceptById(starterId(name)))).toEqual([]);
});

test("any run of the grammar's words gives spans inside the text, apart from their drug, and finite numbers", () => {
  const words =
    `aspirin|insulin sliding scale|IV|Zorbex|0|1|2|5/325|1/2|half|mg|mL|tabs|q.|h.|b.i.d.|p.r.n.|every|day|x|for|of|to|and|
|rash|pain|induced|caused|due to|no|(|)|,|.|-|/|:|😀|ALLERGIES:|MEDICATIONS:`.split("|");
  const property = fc.property(fc.array(fc.constantFrom(...words), { maxLength: 60, size: "max" }), (parts) => {
    const text = parts.join(" ");
    for (const drug of extractText(text).drugs) {
      for (const { start, end, normalised } of drug.values) {
        expect(start >= 0 && start < end && end <= text.length).toBe(true);
        expect(end <= drug.start || start >= drug.end).toBe(true);
        expect(JSON.stringify(normalised ?? {})).not.toContain("null");
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
