import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/create-program.js";
import { withFlags } from "../../src/cli/with-flags.js";

test.each([
  ["`asOf` 1/2/2025 could be two dates", "--as-of 1/2/2025 could be two dates"],
  ["with `corpora`, `runs` or both", "with --corpus, --run or both"],
  ["the `out` of a finished `extract`", "the --out of a finished `extract`"],
  ["`constructor` is no option", "`constructor` is no option"],
])("%s", (message, shown) => expect(withFlags(message, createProgram())).toBe(shown));
