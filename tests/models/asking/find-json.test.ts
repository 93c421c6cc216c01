import fc from "fast-check";
import { expect, test } from "vitest";
import { findJson } from "../../../src/models/asking/find-json.js";

test.each([
  ['```json\n{"a": 1}\n```', [{ a: 1 }]],
  ['{"a": 0} {"a": 1', []],
  ['{"a": 0} {"a": 1,}', []],
  ['See [the note]: {"a": "}\\"]"} and [2].', [{ a: '}"]' }, [2]]],
  ['{"drugs": [{"a": 1}, {"a"', []],
  ['{"drugs": [{"a": 1},]}', []],
])("%j", (reply, values) => expect(findJson(reply)).toEqual(values));

test("any object is found among prose", () => {
  const object = fc.dictionary(fc.string(), fc.jsonValue()).map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(object, fc.lorem(), (json, prose) => {
      expect(findJson(`${prose}\n${json} ${prose}`)).toEqual([JSON.parse(json)]);
    }),
    { seed: 1 },
  );
});
