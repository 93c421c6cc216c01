import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { unbuiltAddon } from "../../src/platform/optional-packages.js";
import { writeFiles } from "../write-files.js";

const bindings = createRequire(import.meta.url)("bindings");

function failureToLoad(files) {
  const at = writeFiles(files);
  try {
    bindings({ bindings: "addon", module_root: at("better-sqlite3") });
  } catch (error) {
    return error;
  }
}

test("an addon with no binary is explained, with the command that builds it", () => {
  expect(unbuiltAddon(failureToLoad({})).message).toMatch(/^better-sqlite3 is not built.*npm rebuild better-sqlite3/);
});

test("so is one whose binary this Node cannot load", () => {
  const failure = failureToLoad({ "better-sqlite3/build/Release/addon.node": "foreign" });
  expect(unbuiltAddon(failure).message).toMatch(/built for another Node.*npm rebuild better-sqlite3/);
});

test("other errors are left alone", () => {
  expect(unbuiltAddon(new Error("better-sqlite3 is busy"))).toBeUndefined();
});
