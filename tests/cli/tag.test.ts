import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { chartsift } from "./chartsift.js";

const tag = (...words) => chartsift("tag", ...words);
const lines = (...notes) => notes.map((note) => `${JSON.stringify(note)}\n`).join("");

test("threads change nothing in the output, which --out keeps private", () => {
  const notes = Array.from({ length: 4000 }, (_, id) => ({
    id,
    text: `No chest pain. Cr 1.${id}. ${"She was seen in the office and feels well. ".repeat(id % 100)}`,
  }));
  const at = writeFiles({ "notes.jsonl": lines(...notes) });
  expect(tag(at("notes.jsonl"), "--threads", "1", "--out", at("one.jsonl")).status).toBe(0);
  const single = readFileSync(at("one.jsonl"), "utf8");
  expect(
    single
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).note),
  ).toEqual(notes.map(({ id }) => `${id}`));
  expect(tag(at("notes.jsonl"), "--threads", "2", "--out", at("tags.jsonl"))).toMatchObject({ status: 0, stdout: "" });
  expect(readFileSync(at("tags.jsonl"), "utf8") === single).toBe(true);
  expect(statSync(at("tags.jsonl")).mode & 0o777).toBe(0o600);
});

test("a bad row is named, the rest are tagged, and the exit code is 1", () => {
  const at = writeFiles({ "notes.jsonl": `${lines({ id: 1, text: "Asthma, on aspirin." })}{broken\n` });
  const { status, stdout, stderr } = tag(at("notes.jsonl"), "--groups", "drug");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).mentions).toMatchObject([{ name: "aspirin" }]);
  expect(stderr).toMatch(/set aside .*notes\.jsonl/);
});

test.each([
  [["--threads", "many"], /whole number/],
  [["--groups", "drugs"], /Allowed choices are disorder/],
  [["--out", "NOTE"], /is among the notes/],
])("%j is refused", (options, message) => {
  const note = writeFiles({ "note.txt": "Asthma." })("note.txt");
  const { status, stderr } = tag(note, ...options.map((option) => option.replace("NOTE", note)));
  expect([status, readFileSync(note, "utf8")]).toEqual([2, "Asthma."]);
  expect(stderr).toMatch(message);
});

test("--out replaces earlier tags, and no other file", () => {
  const at = writeFiles({ "note.txt": "Asthma.", "decisions.jsonl": '{"note":"1","patient":"1"}\n' });
  for (const format of ["jsonl", "note-nlp", "jsonl"])
    expect(tag(at("note.txt"), "--format", format, "--out", at("tags")).status).toBe(0);
  expect(tag(at("note.txt"), "--out", at("decisions.jsonl")).status).toBe(2);
  expect(readFileSync(at("decisions.jsonl"), "utf8")).toContain('"patient"');
});
