import { expect, test } from "vitest";
import { readGold } from "../../../../src/tasks/screening/scoring/read-gold.js";
import { n2c2Xml } from "../../../input/n2c2-xml.js";
import { writeFiles } from "../../../write-files.js";

async function read(files) {
  const { labels } = await readGold(writeFiles(files)());
  return [...labels.patients].map(([patient, cells]) => [patient, Object.fromEntries(cells)]);
}

test.each([
  { "7.xml": n2c2Xml([], { HbA1c: " MET ", "MI-6MOS": "not met" }), "README.md": "" },
  { "labels.csv": "note_id,HBA1C,MI-6MOS\n7,met,not met\n", "evidence.tsv": "note_id\tquote\n" },
  { "wide.csv": "Labels\n\nRow;Patient ID;HBA1C;Comment;MI_6MOS\n2;7;Yes;hard to say;NOT_MET\n" },
  { "long.tsv": "Patient\tCriterion\tLabel\n7\tHBA1C\tTRUE\n7\tmi 6mos\t0\n7\tHBA1C\tmet\n" },
])("reads gold %#", async (files) => {
  expect(await read(files)).toEqual([["7", { hba1c: "met", mi6mos: "not met" }]]);
});

test.each([
  [{ "a.csv": "id,A\n1,met\n2,mett\n3,met\n" }, "line 3: the label for A"],
  [{ "a.csv": "id,A\n1,met\n1,not met\n" }, "two different labels"],
  [{ "a.csv": "id,A\n,met\n" }, "names no patient"],
  [{ "a.csv": "id,A\n" }, "no labels"],
  [{ "1.xml": n2c2Xml(["a"]) }, "no labels under TAGS"],
  [{ "a.csv": "", "b.csv": "" }, "give the table"],
])("refuses faulty gold %#", async (files, message) => {
  await expect(read(files)).rejects.toThrow(message);
});
