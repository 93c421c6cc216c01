import { expect, test } from "vitest";
import { allLabs } from "../../src/ontology/labs.js";
import { unitKey } from "../../src/ontology/units.js";

test("no test has two units that are spelled alike and convert differently", () => {
  const clashes = [...allLabs()].filter(([, { units }]) =>
    units.some((unit) =>
      units.some((other) => unitKey(other.name) === unitKey(unit.name) && other.factor !== unit.factor),
    ),
  );
  expect(clashes).toEqual([]);
});

test.each([
  ["x10(3)/mcL", "10^3/uL"],
  ["× 10⁹/L", "10*9/L"],
  ["Int Unit/L", "IU/L"],
  ["cells per mm³", "/mm3"],
])("%s is %s", (written, name) => {
  expect(unitKey(written)).toBe(unitKey(name));
});
