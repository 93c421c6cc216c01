import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { expect, it } from "vitest";
import { FieldTable, scanRows } from "../../../src/ontology/files/rows.js";
import { isSameName } from "../../../src/ontology/hashes.js";
import { hasCheckDigit } from "../../../src/ontology/parse-code.js";
import { Multimap, MultimapWriter } from "../../../src/ontology/store/multimap.js";

const seeded = { seed: 1, numRuns: 30 };

function fileOf(text, chunkSize) {
  const bytes = Buffer.from(text);
  async function* read() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  return { path: "table", size: bytes.length, read };
}

it("a multimap answers as a filter over its pairs does", () => {
  const number = fc.oneof(fc.nat(20), fc.integer({ min: 0, max: 2 ** 32 - 1 }));
  const property = fc.property(fc.array(fc.tuple(number, number), { maxLength: 1500, size: "max" }), (pairs) => {
    const [database, writer] = [new Sqlite(":memory:"), new MultimapWriter()];
    for (const [key, value] of pairs) writer.add(key, value);
    writer.write(database, "pairs");
    const map = new Multimap(database, "pairs");
    for (const key of [21, ...pairs.slice(0, 40).map(([key]) => key)]) {
      const values = new Set(pairs.filter(([other]) => other === key).map(([, value]) => value));
      expect(map.get(key)).toEqual([...values].sort((a, b) => a - b));
    }
  });
  fc.assert(property, seeded);
});

it("scanning gives the rows that splitting does, however the bytes arrive", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab "é®') });
  const rows = fc.array(fc.tuple(cell, cell, cell));
  const property = fc.asyncProperty(
    rows,
    fc.integer({ min: 1, max: 40 }),
    fc.constantFrom("\n", "\r\n"),
    async (rows, size, end) => {
      const scanned = [];
      const file = fileOf(rows.map((cells) => cells.join("|") + end).join(""), size);
      await scanRows(file, { delimiter: "|", fields: 3 }, (row) => scanned.push([0, 1, 2].map((at) => row.text(at))));
      expect(scanned).toEqual(rows);
    },
  );
  await fc.assert(property, seeded);
});

it("a field table numbers values as a Map does, as it grows", async () => {
  const ids = Array.from({ length: 20_000 }, (_, at) => `90000000000${(at * 7919) % 15_000}`);
  const [table, map, numbers] = [new FieldTable(), new Map(), []];
  await scanRows(fileOf(ids.join("\n"), 4096), { delimiter: "|", fields: 1 }, (row) => numbers.push(table.add(row, 0)));
  for (const id of ids) if (!map.has(id)) map.set(id, map.size);
  expect(numbers).toEqual(ids.map((id) => map.get(id)));
});

it.each([
  ["Vitamin B 12", "vitamin B-12", true],
  ["Crohn’s Disease", "crohn disease", true],
  ["Diabetic Nephropathies", "diabetic nephropathy", true],
  ["Ménière disease", "Meniere disease", true],
  ["hepatitis B", "hepatitis C", false],
  ["HER2+", "HER2", false],
  ["protein S", "protein", false],
])("%s and %s are the same name: %s", (one, other, isSame) => {
  expect(isSameName(one, other)).toBe(isSame);
});

it("checks SNOMED CT's check digit", () => {
  expect(["138875005", "116680003", "900000000000509007"].map(hasCheckDigit)).toEqual([true, true, true]);
  expect(["138875006", "138857005", "900000000000509000"].map(hasCheckDigit)).toEqual([false, false, false]);
});
