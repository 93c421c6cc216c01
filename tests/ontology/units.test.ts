import { expect, test } from "vitest";
import { allLabs, findUnit } from "../../src/ontology/labs.js";
import { spellingsOf, unitKey } from "../../src/ontology/units.js";

test("every spelling of a test's unit converts as that unit does", () => {
  const wrong = [...allLabs()].flatMap(([id, lab]) =>
    lab.units.flatMap(({ name, factor }) =>
      spellingsOf(name)
        .filter((spelling) => findUnit(lab, spelling)?.factor !== factor)
        .map((spelling) => `${id} ${spelling}`),
    ),
  );
  expect(wrong).toEqual([]);
});

test.each([
  ["x10(3)/mcL", "10^3/uL"],
  ["× 10⁹/L", "10*9/L"],
  ["Int Unit/L", "IU/L"],
  ["cells per mm³", "/mm3"],
])("%s is %s", (written, name) => {
  expect(unitKey(written)).toBe(unitKey(name));
});
