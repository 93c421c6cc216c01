import { describe, expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { readExport, sheetRow, workbook } from "./export-files.js";

const read = (files, options = {}) => readExport(writeFiles(files)(), options);
const NOTES = "patient,text\n101,Seen.\n10345,Well.\n";
const cell = (style, number) => `<c s="${style}"><v>${number}</v></c>`;

describe("rows that are no records", () => {
  test.each([
    "Total,,1.8",
    'Grand Total:,,"1,259.95"',
    "(1 rows affected)",
    "-------,----,-----",
    "```",
    "patient,test,value",
    '\ufeff"patient","test","value"',
    ",,(mg/dL)",
    "Exported by the laboratory",
  ])("%j among facts makes no patient and no failure", async (row) => {
    const { ids, patients, failures } = await read({
      "n.csv": NOTES,
      "labs.csv": `patient,test,value\n${row}\n101,Cr,1.8\n`,
    });
    expect([ids, failures]).toEqual([["101", "10345"], []]);
    expect(patients[0].facts).toMatchObject([{ names: ["Cr"], value: "1.8" }]);
  });

  test("a patient or a note may be called Total", async () => {
    const { ids } = await read({ "n.csv": "patient,text\nTotal,Seen.\n2,Total\nTotal,2\n" });
    expect(ids).toEqual(["Total", "2"]);
  });
});

describe("JSON", () => {
  const rows = [
    { patient: 1, date: 1552521600000, text: "One." },
    { patient: 2, date: "2019-03-14", text: "Two." },
  ];
  const lines = rows.map((row) => JSON.stringify(row));
  test.each([
    ["n.jsonl", lines.join("\r")],
    ["n.jsonl", `\`\`\`json\r\n${lines.join(",\r\n")}\r\n\`\`\``],
    ["n.json", JSON.stringify(rows)],
    ["n.JSON", `\ufeff\n${JSON.stringify(rows, null, 2)}`],
  ])("%s (%#) gives its notes", async (name, content) => {
    const { patients, failures } = await readExport(writeFiles({ [name]: content })(name));
    expect(failures).toEqual([]);
    expect(patients.flatMap(({ notes }) => notes)).toMatchObject([
      { patient: "1", date: "2019-03-14", text: "One." },
      { patient: "2", date: "2019-03-14", text: "Two." },
    ]);
  });
});

describe("ids that a spreadsheet has touched", () => {
  test("grouped digits and the formula that keeps zeros are undone", async () => {
    const { ids } = await read({ "n.csv": 'patient,text\n"10,345",a\n10345,b\n="007",c\n"=""007""",d\n' });
    expect(ids).toEqual(["10345", "007"]);
  });

  test.each([
    ["labs.csv", "patient,diagnosis\n101,asthma\n"],
    ["patients.csv", "patient,deceased\n101,yes\n"],
  ])("zeros that %s has lost are that patient's failure", async (name, content) => {
    const { failures } = await read({ "n.csv": "patient,text\n00101,Seen.\n", [name]: content });
    expect(failures).toMatchObject([
      { patient: "00101", line: 2, reason: expect.stringContaining("101 has no notes") },
    ]);
  });

  test("ids that differ by zeros are two patients where each has notes", async () => {
    const files = { "n.csv": "patient,text\n01,a\n1,b\n", "patients.csv": "patient,sex\n1,F\n" };
    expect(await read(files)).toMatchObject({ ids: ["01", "1"], failures: [] });
  });

  test("a workbook's cells are read as they are shown", async () => {
    const labs = sheetRow("MRN", "Test", "Value") + sheetRow(cell(3, 101), "HbA1c", cell(2, 0.072));
    const { patients } = await read({ "labs.xlsx": await workbook({ Labs: labs }) });
    expect(patients).toMatchObject([{ id: "00101", facts: [{ value: "7.2%" }] }]);
  });

  test("ICD-9 diagnoses keep their zeros", async () => {
    const { patients } = await read({ "diagnoses.csv": "patient,system,code\n1,ICD9CM,428.0\n1,ICD9CM,38.9\n" });
    expect(patients[0].facts.flatMap(({ codes }) => codes)).toEqual(["ICD9CM|428.0", "ICD9CM|038.9"]);
  });
});

test("facts may be named as a spreadsheet's tab-delimited .txt", async () => {
  const at = writeFiles({ "n.csv": NOTES, "labs.txt": "patient\ttest\tvalue\r\n101\tCr\t1.8\r\n" });
  const { patients } = await readExport(at("n.csv"), { facts: [at("labs.txt")] });
  expect(patients[0].facts).toMatchObject([{ value: "1.8" }]);
});

test.each([
  ["list.json", '["101"]'],
  ["list.txt", "• MRN:101 (asked by phone)"],
  ["list.txt", "\u200e101\u200e"],
  ["list.csv", 'mrn\n="0101"'],
  ["list.xlsx", workbook({ Old: sheetRow("MRN") + sheetRow("7"), New: sheetRow("101") })],
])("the opt-out list %s (%#) leaves its patient out", async (name, content) => {
  const optOut = writeFiles({ [name]: await content })(name);
  expect((await read({ "n.csv": NOTES }, { optOut })).ids).toEqual(["10345"]);
});

describe("dates", () => {
  test("a header may spell out its pattern, and a time may have four zeros", async () => {
    const { patients } = await read({
      "n.csv": "patient,text,Date (dd/mm/yyyy),dod\n1,a,25/01/2020,2021-05-06T00:00+0000\n",
    });
    expect(patients).toMatchObject([
      { notes: [{ date: "2020-01-25" }], demographics: { death: { latest: "2021-05-06" } } },
    ]);
  });

  test("a column of dates under an unusual name is pointed out", async () => {
    const { warnings } = await read({ "n.csv": "patient,birth_date,Filed DTTM,text\n1,1950-01-02,2020-01-25,a\n" });
    expect(warnings.join()).toContain('If "Filed DTTM" is their date');
  });

  test("a workbook that has swapped some days and months is refused", async () => {
    const book = (...dates) =>
      workbook({ Notes: sheetRow("Date", "Text") + dates.map((date) => sheetRow(date, "a")).join("") });
    const [march4, march14] = [cell(1, 43528), cell(1, 43538)];
    await expect(read({ "n.xlsx": await book(march4, "25/01/2020") })).rejects.toThrow("swapped their day and month");
    expect((await read({ "n.xlsx": await book(march4, march14, "25/01/2020") })).patients).toHaveLength(3);
  });
});
