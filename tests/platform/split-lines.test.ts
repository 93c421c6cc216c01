import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLines } from "../../src/platform/files/read-json-lines.js";
import { collect } from "../write-files.js";

test("lines are the same however a stream is cut", async () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom("a", "\r", "\n"), minLength: 1 }));
  const property = fc.asyncProperty(chunks, async (pieces) => {
    const stream = (async function* () {
      yield* pieces.map((piece) => Buffer.from(piece));
    })();
    expect((await collect(splitLines(stream, 1000))).map(String)).toEqual(pieces.join("").split(/\r\n?|\n/));
  });
  await fc.assert(property, { seed: 1 });
});
