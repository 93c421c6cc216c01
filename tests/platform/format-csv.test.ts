import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvRows } from "../../src/platform/tables/format-csv.js";

test("cells that skip the library are written as it would write them", () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1_ .:/%()+-=@,;"\t\r\né＝'), maxLength: 5 });
  const cell = fc.oneof(text, fc.double(), fc.constant(undefined));
  fc.assert(
    fc.property(fc.array(fc.array(cell, { minLength: 1 })), (rows) => {
      expect(csvRows(rows)).toBe(stringify(rows, { escape_formulas: true, quoted_match: /[;\t]/ }));
    }),
    { numRuns: 500 },
  );
});
