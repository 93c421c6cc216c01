import { expect, test } from "vitest";
import { importOptional } from "../../src/platform/optional-packages.js";

test("a missing runtime is refused with the command that installs all that is needed", async () => {
  const need = { purpose: "This", packages: ["absent-runtime", "vega"], advice: "It is large." };
  await expect(importOptional("absent-runtime", need)).rejects.toThrow(
    'This needs absent-runtime, which is not installed. It is large. Install it with "npm install absent-runtime vega@6".',
  );
});
