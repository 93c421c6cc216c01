import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { readExport } from "./export-files.js";

const read = (files, options = {}) => readExport(writeFiles(files)(), options);
const textsOf = ({ patients }) => patients.map(({ id, notes }) => [id, ...notes.map(({ text }) => text)]);

describe("a stray quote in an export that quotes nothing", () => {
  const ROWS = [
    ["101", '"I feel fine, she says.'],
    ["102", "Had an MI."],
    ["103", "Height 5'10\""],
    ["104", '"Never better'],
    ["105", "Is 6'1\" tall."],
    ["106", '"Last one'],
    ["107", "Well."],
  ];

  test.each([
    ["patient\ttext", ([id, text]) => [id, text].join("\t")],
    ["patient|date|text", ([id, text]) => [id, "2020-01-25", text].join("|")],
    ["text\tpatient", ([id, text]) => [text, id].join("\t")],
    ["mrn|text|author|date", ([id, text]) => [id, text, "Dr Lee", "1/25/2020"].join("|")],
  ])("swallows no row of %j", async (header, write) => {
    for (const end of ["\n", "\r\n"]) {
      const result = await read({ "n.tsv": [header, ...ROWS.map(write), ""].join(end) });
      expect([textsOf(result), result.failures]).toEqual([ROWS, []]);
    }
  });

  test("hides nobody from the opt-out list", async () => {
    const at = writeFiles({ "n.tsv": `patient\ttext\n${ROWS.map((row) => row.join("\t")).join("\n")}`, list: "102" });
    expect(JSON.stringify(await readExport(at("n.tsv"), { optOut: at("list") }))).not.toContain("Had an MI");
  });

  test.each([
    'patient,date,text\n101,2020-01-25,"Fine\n102,2020-01-26,Had an MI\n103,2020-01-27,5\'10"\n104,2020-01-28,Well.\n',
    'patient\ttext\nann\t"Fine\nbob\tHad an MI\ncy\t5\'10"\n104\tWell.\n',
    'patient\ttext\n101\t"Fine\nand calm\n102\tHad an MI\n103\t5\'10"\n104\tWell.\n',
  ])("sets the rows aside where they cannot be told apart for sure (%#)", async (table) => {
    const result = await read({ "n.csv": table });
    expect(textsOf(result)).toEqual([["104", "Well."]]);
    const reason = expect.stringContaining("quote");
    expect(result.failures).toMatchObject([{ line: 2, patient: expect.any(String), reason }, { patient: undefined }]);
  });

  test.each([
    'patient\ttext\n100\t"Seen\ntoday"\n101\t"Fine\n102\tHad an MI\n103\tIs 5\'10"\n',
    'patient\tdate\ttext\n100\t2020-01-25\t"Seen\ntoday"\n101\t2020-01-25\t"Fine\n102\tNULL\tHad an MI 5\'10"\n',
    'patient, date, text\n100, 2020-01-25, Seen\n101, 2020-01-25,"Fine\n102, 2020-01-26, Had an MI 5\'10"\n',
    'patient\tdate\ttext\n100\t2020-01-25\tSeen\n101\t2020-01-25\t"Fine\n10220\t2020-01-25\tHad an MI. Height 70"\n',
    'patient,date,text\n100,2020-01-25,Seen\n101,2020-01-25,"Fine\n10220,2020-01-25,Had an MI. Is 5\'10"\n',
    'patient\ttext\n100\tSeen\n101\t"Fine\n7\tHad an MI. Height 70"\n',
    'patient\ttext\n100\tSeen\n101\t"History:\n102\tHad an MI"\n',
  ])("gives a line that may be a row or a note's to nobody (%#)", async (table) => {
    const { ids, failures } = await read({ "n.csv": table });
    expect([ids, failures[0].patient]).toEqual([["100"], "101"]);
  });

  test.each([
    ["HbA1c\t2025-05-01\t8.1\nHIV1\t2025-05-01\tpositive", false],
    ["1.\tGout\t2019\n2.\tMI\t2024", false],
    ["B12\t2025-05-01\t300", false],
    ["102\t2025-05-01\tfasting\nPlan: continue.", false],
    ["102\t2025-05-01\tfasting", true],
  ])("is not seen in a quoted note that ends %j", async (end, quoted) => {
    const rows = [
      ["patient", "date", "text"],
      ["101", "2025-06-01", `Labs:\n${end}`],
    ];
    const result = await read({ "n.tsv": stringify(rows, { delimiter: "\t", quoted }) });
    expect([textsOf(result), result.failures]).toEqual([[["101", rows[1][2]]], []]);
  });

  test("is not seen in a quoted note that holds lists and tables", async () => {
    const line = fc.constantFrom(
      "Na\t140\tmmol/L",
      "Plt",
      "150,000",
      "1,000 mg, daily",
      "BP 120/80, HR 70",
      "K|4.1|H",
      "",
    );
    const note = fc.array(line, { maxLength: 5 }).map((lines) => ["Seen.", ...lines].join("\n"));
    const property = fc.asyncProperty(
      fc.array(note, { minLength: 1 }),
      fc.constantFrom(",", "\t", "|"),
      async (notes, delimiter) => {
        const rows = notes.map((text, at) => [String(100 + at), text]);
        const result = await read({ "n.csv": stringify([["patient", "text"], ...rows], { delimiter }) });
        expect(textsOf(result)).toEqual(rows);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("a note that is wrapped without quotes", () => {
  test.each([
    "patient,text\n101,Seen and\nhas secret, cirrhosis\n102,Well.\n",
    "patient,text\n101,Seen and\nsecret, cirrhosis\n102,Well.\n",
    "patient,text\n101,Takes\n81 mg of secret,daily\n102,Well.\n",
    "patient,text\n101,No history of\nsecret\n102,Well.\n",
    "patient,date,text\n101,2020-01-25,Seen and\nsecret,cirrhosis,gout\n102,2020-01-25,Well.\n",
    "id,patient,dob,text\n1,101,1950-01-01,Seen\nhas it, secret, and more, too\n2,102,1950-01-01,Well.\n",
    "patient,text,date\n101,No history of\nsecret,2020-01-25\n102,Well.,2020-01-25\n",
    "patient,text\n101,Seen.\nsecret2, cirrhosis\n102,Well.\n",
    "patient,date,text\n101,2020-01-25,He was\nfound to have secret, 2020-03-04, and is stable\n102,2020-01-25,Well.\n",
    "patient,text\n101,Seen in\n2019, when he had a secret\n102,Well.\n",
    "text,patient\nHas gout, secret\nand stroke,101\nWell.,102\n",
  ])("makes no patient, and leaves its own incomplete (%#)", async (table) => {
    const { ids, failures, warnings } = await read({ "n.csv": table });
    expect(JSON.stringify([ids, failures, warnings])).not.toContain("secret");
    expect(ids).toContain("102");
    expect(new Set(failures.flatMap(({ patient }) => patient ?? []))).toEqual(new Set(["101"]));
  });

  test("is the loss of both patients where it may be either's", async () => {
    const { failures } = await read({
      "n.csv": "patient,text\n101,Seen in room\n102, where he had an MI\n102,Well.\n",
    });
    expect(failures.map(({ patient }) => patient)).toEqual(["101", "102"]);
  });

  test("makes no patient among facts either", async () => {
    const labs = "patient,test,value,comment\n101,Cr,1.8,Ring the\nsecret ward, now\n102,Cr,1,\n";
    expect(await read({ "labs.csv": labs })).toMatchObject({ ids: ["101", "102"], failures: [{ patient: "101" }] });
  });

  test.each([
    ["patient, text\n1, Seen.\nA2, Well.\n", ["1", "A2"]],
    ["patient,text\nJo Lee,Seen.\nMary Ann Lee,Well.\n", ["Jo Lee", "Mary Ann Lee"]],
    ["patient,text,author\n1,Seen,Lee\n2, Had an MI.\n", ["1", "2"]],
    ["patient|text\n1|Seen|\n2| Had an MI.|\n", ["1", "2"]],
    ["patient,text\n3f9a01bc,Seen\na7c2e9d0, Well.\n", ["3f9a01bc", "a7c2e9d0"]],
    ["patient,date,text\n1,2020-01-25,Seen\nE2,2020-01-25, well.\n", ["1", "E2"]],
    ["patient,text\n1,Seen.\ncontrol,Well.\n", ["1", "control"]],
    ["patient,date,text\n1,2020-01-25,Seen.\nno number yet,2020-01-25,Well.\n", ["1", "no number yet"]],
  ])("is not seen in unusual ids (%#)", async (table, ids) => {
    expect(await read({ "n.csv": table })).toMatchObject({ ids, failures: [] });
  });
});

describe("a column of names called Patient", () => {
  const rows = [
    { Patient: "Smith, John", MRN: "1", Text: "Well." },
    { Patient: "Smith, John", MRN: "2", Text: "Had an MI." },
  ];

  test.each([
    ["n.csv", stringify(rows, { header: true })],
    ["n.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")],
  ])("gives way to the record number in %s, and in its facts", async (name, content) => {
    const { patients } = await read({ [name]: content, "labs.csv": "Patient,MRN,Test,Value\nJohn Smith,2,Cr,1\n" });
    expect(patients.map(({ id, facts }) => [id, facts?.length])).toEqual([
      ["1", undefined],
      ["2", 1],
    ]);
  });

  test.each(["MR#", "Medical Record #", "Pt MRN", "NHS No"])("gives way to %s", async (heading) => {
    expect((await read({ "n.csv": `Patient,${heading},Text\nJo Lee,101,a\nJo Lee,102,b\n` })).ids).toEqual([
      "101",
      "102",
    ]);
  });

  test("does not give way to a finding called MR", async () => {
    expect((await read({ "n.csv": "Patient,MR,Text\nJo Lee,mild,a\nAl Ray,mild,b\n" })).ids).toHaveLength(2);
  });

  test("joins nothing by name for the sake of a table that is not read, and refuses where no join reaches all", async () => {
    const files = { "n.csv": "Patient,MRN,Text\nAnn Lee,2,Well.\n", "dx.csv": "MRN,Diagnosis\n2,gout\n" };
    const { patients } = await read({ ...files, "rota.csv": "Patient,Time,Room\nAnn Lee,9:00,4\n" });
    expect(patients).toMatchObject([{ id: "2", facts: [{}] }]);
    await expect(read({ ...files, "labs.csv": "Patient,Test,Value\nAnn Lee,Cr,1\n" })).rejects.toThrow(
      "only their ids",
    );
  });

  test("joins the files if one of them has nothing else", async () => {
    const { patients } = await read({
      "n.csv": "Patient,MRN,DOB,Text\nAnn Lee,2,1950-01-25,Well.\n",
      "dx.csv": "Patient,DOB,Diagnosis\nAnn Lee,1/25/1950,gout\n",
    });
    expect(patients).toMatchObject([{ id: "Ann Lee", notes: [{}], facts: [{}] }]);
  });

  test("is refused where namesakes are in different files", async () => {
    const file = (born) => `Patient,DOB,Text\nJohn Smith,${born}-01-25,a\n`;
    await expect(read({ "a.csv": file(1950), "b.csv": file(1980) })).rejects.toThrow("two patients have one name");
  });

  test("is still the id where it holds ids", async () => {
    expect((await read({ "n.csv": "patient,mrn,text\np1,7,a\np1,8,b\n" })).ids).toEqual(["p1"]);
  });

  test.each([
    { "n.csv": "Patient,DOB,Text\nJohn Smith,1950-01-25,a\nJohn Smith,1980-02-25,b\n" },
    { "n.csv": "Patient,Chart No,Text\nJohn Smith,1,a\nJohn Smith,2,b\n" },
    { "n.csv": "Patient,Text\nJohn Smith,a\n", "labs.csv": "Patient,MRN,Test\nJohn Smith,1,K\nJohn Smith,2,K\n" },
  ])("is refused where namesakes would be joined (%#)", async (files) => {
    await expect(read(files)).rejects.toThrow("lines 2 and 3: two patients have one name");
  });
});

describe("a file that is skipped", () => {
  test.each(["scan.tif", "letter.html", "labs.csv", "summary.xml", "visit"])(
    "%s is its folder's patient's loss",
    async (name) => {
      const files = {
        "1/a.txt": "Well.",
        [`1/${name}`]: "<a>b,c</a>",
        "2/a.txt": "Well.",
        "2/a.ann": "",
        "2/Thumbs.db": "",
      };
      expect((await read(files, { patientFolders: true })).failures).toMatchObject([{ patient: "1" }]);
    },
  );

  test("is the loss of the patient whose name it has", async () => {
    const { failures } = await read({ "1.txt": "Well.", "1.pdf": "", "2.txt": "Well.", "leaflet.pdf": "" });
    expect(failures).toMatchObject([{ patient: "1" }]);
  });

  test("a table of results is no loss to a job that reads only notes", async () => {
    const files = { "1/a.txt": "a", "1/labs.csv": "test,value\nCr,1\n" };
    expect((await read(files, { patientFolders: true, facts: undefined })).failures).toEqual([]);
  });

  test("rows whose patient is blank are not their folder's", async () => {
    const { ids } = await read({ "export/n.csv": "id,patient,text\nn1,,a\nn2,,b\n" }, { patientFolders: true });
    expect(ids).toEqual(["n1", "n2"]);
  });

  test("a table with no patient column is its folder's patient's", async () => {
    const result = await read({ "1/a.txt": "a", "1/more.csv": "date,text\n2020-01-25,b\n" }, { patientFolders: true });
    expect(textsOf(result)).toEqual([["1", "a", "b"]]);
  });
});
