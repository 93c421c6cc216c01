import fc from "fast-check";
import { expect, test } from "vitest";
import { readPatients } from "../../src/input/read-patients.js";
import { collect, writeFiles } from "../write-files.js";
import { n2c2Xml } from "./n2c2-xml.js";

async function read(files, options = {}) {
  const patients = await collect(readPatients([writeFiles(files)()], options));
  return patients.map(({ id, notes }) => [id, ...notes.map((note) => note.text)]);
}

test("rows in any order are grouped by patient, oldest note first", async () => {
  const row = fc.record({
    patient: fc.constantFrom("1", "01", "1.1", "a", "A"),
    date: fc.constantFrom("", "2090-12-31", "2091-01-01"),
    text: fc.string({ unit: "binary" }).map((text) => `x${text}`),
  });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 30 }), async (rows) => {
    const byDate = rows.toSorted((a, b) => a.date.localeCompare(b.date));
    const textsOf = (id) => byDate.filter(({ patient }) => patient === id).map(({ text }) => text);
    const expected = [...new Set(rows.map(({ patient }) => patient))].map((id) => [id, ...textsOf(id)]);
    expect(await read({ "a.jsonl": rows.map((line) => JSON.stringify(line)).join("\n") })).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a patient's notes are joined across files, but a note with no patient joins no namesake", async () => {
  const files = { "1.xml": n2c2Xml(["a"]), "2.txt": "b", "more.csv": "patient,text\n2,c\n1,d\n" };
  expect(await read(files)).toEqual([
    ["1", "a", "d"],
    ["2 (no patient)", "b"],
    ["2", "c"],
  ]);
});

test("sub-folders are patients only when the user says so", async () => {
  const files = { "p/a.txt": "1", "p/old/b.txt": "2", "q/a.txt": "3", "q/scan.pdf": "" };
  const heard = [];
  expect(await read(files, { onWarning: (text) => heard.push(text) })).toHaveLength(3);
  expect(heard.join()).toContain("`patientFolders`");
  expect(await read(files, { patientFolders: true, onFailure: ({ patient }) => heard.push(patient) })).toEqual([
    ["p", "1", "2"],
    ["q", "3"],
  ]);
  expect(heard.at(-1)).toBe("q");
});

test("patients' folders given in place of their parent never join two people", async () => {
  const at = writeFiles({ "p/2023/a.txt": "1", "p/2023/b.txt": "2", "q/2023/a.txt": "3", "r/a.txt": "4" });
  const ids = async (...names) =>
    (await collect(readPatients(names.map(at), { patientFolders: true }))).map(({ id }) => id);
  expect(await ids("p", "q")).toEqual([at("p/2023"), at("q/2023")]);
  await expect(ids("r")).rejects.toThrow("in no patient's folder");
});

test("a patient with nothing but empty notes is a failure, not a silent record", async () => {
  const failures = [];
  const patients = await read(
    { "a.csv": "patient,text\np,\nq,a\nq,\n" },
    { onFailure: (failure) => failures.push(failure) },
  );
  expect(patients).toEqual([["q", "a", ""]]);
  expect(failures).toMatchObject([{ patient: "p", line: 2 }]);
});

test("only the patients asked for are read, and only their failures count", async () => {
  const files = { "a.csv": "patient,date,text\np,soon,a\nq,,b\nr,,c\n" };
  expect(await read(files, { patients: new Set(["q"]) })).toEqual([["q", "b"]]);
});
