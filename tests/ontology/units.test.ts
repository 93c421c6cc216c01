import { expect, test } from "vitest";
import { allLabs, findUnit } from "../../src/ontology/labs.js";
import { spellingsOf } from "../../src/ontology/units.js";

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
