import { expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { document, ndjson, person, readExport, sheetRow, workbook } from "./export-files.js";

const NOTES = "patient,date,text\n007,no date,One.\nA2,,Two.\n3,,Three.\n";

test.each([
  ["list.txt", "\ufeff007\r\n\r\n a2 \r\n"],
  ["list.txt", "０-０７\nA2"],
  ["list.txt", "# not 3\n7, Patient/A2"],
  ["list.csv", "Opt-outs\n\nRow;MRN\n3;7.0\n4;'A2\n"],
  ["list.csv", '"Hospital number","Name"\n"007","Ann"\n"A2","Bo"\n'],
  ["list.xlsx", workbook({ Sheet: sheetRow("<c><v>7</v></c>") + sheetRow("A2") })],
])("leaves out the patients in %s, with their faults (%#)", async (name, list) => {
  const at = writeFiles({ "notes.csv": NOTES, [name]: await list });
  expect(await readExport(at(), { optOut: at(name) })).toMatchObject({ ids: ["3"], optedOut: 2, failures: [] });
});

test("a listed patient's files are never opened", async () => {
  const notUtf8 = Buffer.from([0xff]);
  const at = writeFiles({ "n/1.xml": notUtf8, "n/2/visit.txt": notUtf8, "n/3.txt": "Seen.", list: "1\n2\n" });
  expect(await readExport(at("n"), { optOut: at("list") })).toMatchObject({ ids: ["3"], optedOut: 2, failures: [] });
});

test("a record number in the list finds its FHIR or OMOP patient, and their facts", async () => {
  const at = writeFiles({
    "n/DocumentReference.ndjson": ndjson(document("1", "a", "Hidden."), document("2", "b", "Seen.")),
    "n/Patient.ndjson": ndjson(person("a", { identifier: [{ value: "M1" }] })),
    "n/NOTE.csv": "person_id,note_text\n5,Hidden.\n6,Seen.\n",
    "n/PERSON.csv": "person_id,person_source_value\n5,M2\n6,5\n",
    "n/labs.csv": "person_id,test,value\n5,Cr,1\n",
    list: "M1\nM2\n",
  });
  expect(await readExport(at("n"), { optOut: at("list") })).toMatchObject({ ids: ["b", "6"], optedOut: 2 });
});

test("refuses what could let a listed patient through", async () => {
  const at = writeFiles({ "n/notes.csv": NOTES, rounded: "1.23E+11\n", list: "3\n" });
  await expect(readExport(at("n"), { optOut: at("rounded") })).rejects.toThrow("rounded");
  await expect(readExport(at("n"), { optOut: at("missing") })).rejects.toThrow("no such file");
  const broken = writeFiles({ "notes.csv": NOTES, "Patient.ndjson": `${ndjson(person("a"))}{"id":\n` });
  await expect(readExport(broken(), { optOut: at("list") })).rejects.toThrow("mend it first");
});

async function account(list, name = "list.txt") {
  const ids = ["MRN001234", "E-55012", "9434765919", "77", "E-55013"];
  const at = writeFiles({ "notes.csv": `patient,text\n${ids.map((id) => `${id},Seen.\n`).join("")}`, [name]: list });
  let result = {};
  const read = await readExport(at("notes.csv"), { optOut: at(name), onOptOut: (_, entries) => (result = entries) });
  return { ...result, leftOut: ids.filter((id) => !read.ids.includes(id)) };
}

test.each([
  ["MRN 001234", "MRN001234"],
  ["mrn: 1234", "MRN001234"],
  ["MRN\t001234", "MRN001234"],
  ["E55012", "E-55012"],
  ["e 55012", "E-55012"],
  ["E-55012 John Smith", "E-55012"],
  ["E55012-Smith", "E-55012"],
  ["Smith, John (E55012), 1950-01-25", "E-55012"],
  ["943 476 5919 Ann Lee", "9434765919"],
])("the entry %j leaves out %s", async (entry, id) => {
  expect(await account(`${entry}\n77\n`)).toEqual({ leftOut: [id, "77"], entries: expect.any(Number), unmatched: [] });
});

test.each([
  ["77\nX900\nAnn Lee\n", [{ line: 2, id: "X900" }, { line: 3 }]],
  ["77, 78\n", [{ line: 1, id: "78" }]],
  ["Name,MRN,Phone\nAnn,77,555\nBo,X900,556\n", [{ line: 3, id: "X900" }]],
  ["MRN,Name\n,Ann Lee\n77,Bo Ray\n", [{ line: 2 }]],
  ["No,MRN\n1,77\n9434765919,\n", [{ line: 3 }]],
  ["ID,MRN\n77,880011\n", []],
  ["id,mrn\n1,77\n2,X900\n", [{ line: 3, id: "X900" }]],
  ["1. 77 Ann Lee, 3 March 2025\n2) X900 on June 12, 2025\n", [{ line: 2, id: "X900" }]],
  ["X900\nMRN\n77\n", [{ line: 1, id: "X900" }]],
])("every entry of %j that matches nobody is named", async (list, unmatched) => {
  expect(await account(list)).toMatchObject({ leftOut: ["77"], unmatched });
});
