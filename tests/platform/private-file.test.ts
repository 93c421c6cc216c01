import { readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { openPrivateFile, writePrivateFile } from "../../src/platform/files/private-file.js";
import { writeFiles } from "../write-files.js";

test("a file that replaces a readable one is for its owner only", () => {
  const at = writeFiles({ a: "old", "a.partial": "left by a killed run" });
  writePrivateFile(at("a"), "new");
  expect(readFileSync(at("a"), "utf8")).toBe("new");
  expect(statSync(at("a")).mode & 0o777).toBe(0o600);
  expect(readdirSync(at())).toEqual(["a"]);
});

test("a discarded file leaves the earlier one", () => {
  const at = writeFiles({ a: "old" });
  const file = openPrivateFile(at("a"));
  file.write("x".repeat(100_000));
  file.discard();
  expect(readFileSync(at("a"), "utf8")).toBe("old");
  expect(readdirSync(at())).toEqual(["a"]);
});

test("text and bytes are written in the order given", () => {
  const path = writeFiles()("new/a");
  const file = openPrivateFile(path);
  for (const content of ["a", Buffer.from("é"), "b"]) file.write(content);
  file.commit();
  expect(readFileSync(path, "utf8")).toBe("aéb");
});

test("of two writers of one file, the later wins whole and the earlier is refused", () => {
  const path = writeFiles()("a");
  const [first, second] = [openPrivateFile(path), openPrivateFile(path)];
  first.write("first");
  second.write("second");
  expect(first.commit).toThrow("Another command is writing");
  first.discard();
  second.commit();
  expect(readFileSync(path, "utf8")).toBe("second");
});
