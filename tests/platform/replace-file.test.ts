import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openPartialFile, replaceFile } from "../../src/platform/files/replace-file.js";
import { writeFiles } from "../write-files.js";

test("a write that fails leaves the earlier file, and nothing else", () => {
  const at = writeFiles({ a: "old" });
  const write = (partial) => {
    writeFileSync(partial, "half");
    throw new Error("full");
  };
  expect(() => replaceFile(at("a"), write)).toThrow("full");
  expect([readdirSync(at()), readFileSync(at("a"), "utf8")]).toEqual([["a"], "old"]);
});

test("a rename that fails leaves no partial file", () => {
  const at = writeFiles({ "a/b": "" });
  expect(() => replaceFile(at("a"), () => {})).toThrow();
  expect(readdirSync(at())).toEqual(["a"]);
});

test("two writers may share a path, and the last to commit wins", () => {
  const path = writeFiles()("a");
  const files = ["first", "second"].map((text) => {
    const file = openPartialFile(path);
    writeFileSync(file.descriptor, text);
    return file;
  });
  for (const file of files.reverse()) file.commit();
  expect(readFileSync(path, "utf8")).toBe("first");
});
