import fc from "fast-check";
import { expect, test } from "vitest";
import { formatCount } from "../../src/platform/format.js";

test("writes a count as the en-US locale does", () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), (count) => void expect(formatCount(count)).toBe(count.toLocaleString("en-US"))),
    { seed: 1 },
  );
});
