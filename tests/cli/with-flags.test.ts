import { expect, onTestFinished, test, vi } from "vitest";
import { createProgram } from "../../src/cli/create-program.js";
import { noteOptionsFrom } from "../../src/cli/options/note-options.js";
import { reportError, withFlags } from "../../src/cli/terminal/print.js";
import { RefusedError } from "../../src/platform/errors.js";

createProgram();

test.each([
  ["`asOf` 1/2/2025 could be two dates", "--as-of 1/2/2025 could be two dates"],
  ["with `corpora`, `runs` or both", "with --corpus, --run or both"],
  ["the `out` of a finished `extract`", "the --out of a finished `extract`"],
  ["`constructor` is no option", "`constructor` is no option"],
])("%s", (message, shown) => expect(withFlags(message)).toBe(shown));

test("warnings, failures and errors all name flags", () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => {
    printed.mockRestore();
    process.exitCode = undefined;
  });
  const { onWarning, onFailure } = noteOptionsFrom({});
  const failure = { file: "a.csv", reason: "give `dateOrder`" };
  onWarning("see `patientColumn`");
  onFailure(failure);
  reportError(new RefusedError("add `allowHosts`"));
  expect(printed.mock.calls.flat()).toEqual([
    "chartsift: see --patient-column",
    "chartsift: set aside a.csv: give --date-order",
    "chartsift: add --allow-host",
  ]);
  expect(failure.reason).toBe("give --date-order");
});
