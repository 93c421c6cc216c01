import { symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readNotes } from "../../src/input/open-input.js";
import { collect, writeFiles } from "../write-files.js";
import { n2c2Xml, STARS } from "./n2c2-xml.js";

async function read(files, options = {}, names = [""]) {
  const failures = [];
  const warnings = [];
  const listeners = { onFailure: (failure) => failures.push(failure), onWarning: (text) => warnings.push(text) };
  const notes = await collect(readNotes(names.map(writeFiles(files)), { ...listeners, ...options }));
  return { notes, failures, warnings, ids: notes.map(({ id, patient }) => `${patient}:${id}`) };
}

const records = ["\r\nRecord date: 2091-03-14\r\n\r\nK < 3 & é\r\n*****\r\n", "\nRecord date: 2092-01-20\n\nWell.\n"];

describe("n2c2 XML", () => {
  test("a note is exactly the text between separators", async () => {
    expect((await read({ "101.xml.gz": gzipSync(`\ufeff${n2c2Xml(records)}`) })).notes).toEqual([
      { id: "101-1", patient: "101", date: "2091-03-14", dayFirst: false, text: records[0] },
      { id: "101-2", patient: "101", date: "2092-01-20", dayFirst: false, text: records[1] },
    ]);
  });

  test("text outside CDATA has its entities resolved", async () => {
    expect((await read({ "1.xml": "<r><TEXT>K &lt; 3</TEXT></r>" })).notes[0].text).toBe("K < 3");
  });

  test("bad files are set aside under their patients", async () => {
    const { ids, failures } = await read({
      "1.xml": n2c2Xml(records).slice(0, -40),
      "2.xml": n2c2Xml([]),
      "3.xml": `${n2c2Xml(records)}<PatientMatching/>`,
      "4.xml": "<a>".repeat(100),
      "5.xml": "",
      "6.xml": n2c2Xml(["\nRecord date: 03/04/2091\n", records[1]]),
    });
    expect(ids).toEqual(["6:6-2"]);
    expect(failures.map(({ patient }) => patient)).toEqual(["1", "2", "3", "4", "5", "6"]);
    expect(failures[5].reason).toContain("`dateOrder`");
  });

  test("files of one name in two folders are two patients", async () => {
    const { notes } = await read({ "a/1.xml": n2c2Xml(["x"]), "b/1.xml": n2c2Xml(["y"]), "b/2.xml": n2c2Xml(["z"]) });
    expect(notes.map(({ patient }) => patient)).toEqual([
      expect.stringMatching(/a.1\.xml$/),
      expect.stringMatching(/b.1\.xml$/),
      "2",
    ]);
  });
});

describe("text files", () => {
  test("each is its own patient, in the order of their numbers", async () => {
    expect((await read({ "10.txt": "a", "9.TXT": "b", "x/1.txt.gz": gzipSync("c") })).ids).toEqual([
      "9:9",
      "10:10",
      "x/1:x/1",
    ]);
  });

  test("one with dated records is split, and one with a rule of asterisks is not", async () => {
    const { ids } = await read({
      "1.txt": records.join(STARS),
      "2.txt": `a\n${STARS}\nb`,
      "3.txt": records.join("***"),
    });
    expect(ids).toEqual(["1:1-1", "1:1-2", "2:2", "3:3-1", "3:3-2"]);
  });

  test.each([
    ["a.txt", "Record date: 2019-03-14\nWell.", "2019-03-14"],
    ["a.txt", "Birth date: 1950-01-02\nDate of service: March 14, 2019\nWell.", "2019-03-14"],
    ["visit_2019-03-14.txt", "Well.", "2019-03-14"],
    ["a.txt", "Date: 03/04/2019\nWell.", undefined],
    ["a.txt", "Had an MI on 2019-03-14.", undefined],
  ])("%s holding %j is dated %s", async (name, text, date) => {
    expect((await read({ [name]: text })).notes[0].date).toBe(date);
  });

  test("what is not UTF-8, too large or really a table is set aside", async () => {
    const { ids, failures } = await read({
      "1.txt": Buffer.from("caf\xe9", "latin1"),
      "2.txt.gz": gzipSync(Buffer.alloc(17 * 2 ** 20, "a")),
      "3.txt": "Patient\tText\n1\ta\n2\tb\n",
      "4.txt": "Well.",
    });
    expect(ids).toEqual(["4:4"]);
    expect(failures.map(({ reason }) => reason).join()).toMatch(/not UTF-8.*16 MB.*looks like a table/);
  });
});

describe("tables and JSON Lines", () => {
  const note = { id: "7", patient: "01", date: "2091-03-14", text: " a\r\nb" };

  test.each([
    ["a.csv", 'ROW_ID,SUBJECT_ID,HADM_ID,CHARTDATE,TEXT\n7,01,5,2091-03-14," a\r\nb"'],
    ["a.tsv", 'note_id\tperson_id\tnote_date\tnote_text\n 7\t01 \t3/14/2091\t" a\r\nb"'],
    ["a.jsonl", `\ufeff${JSON.stringify({ ...note, id: 7 })}\r\n\r\n`],
    [
      "a.ndjson.gz",
      gzipSync(JSON.stringify({ noteId: "7", MRN: "01", charttime: note.date, Transcription: note.text })),
    ],
  ])("%s is read by its usual names", async (name, content) => {
    expect((await read({ [name]: content })).notes).toMatchObject([note]);
  });

  test("named columns override the usual ones, and must exist", async () => {
    const files = { "a.csv": "id,text,story\n5,x,y\n" };
    const { notes } = await read(files, { textColumn: "Story", patientColumn: "id" });
    expect(notes).toEqual([{ id: "a-1", patient: "5", text: "y" }]);
    await expect(read(files, { dateColumn: "when" }, ["a.csv"])).rejects.toThrow("no date column");
    await expect(read({ "a.jsonl": '{"text":"a"}' }, { patientColumn: "who" })).rejects.toThrow("no patient field");
    const { failures } = await read(
      { "a.csv": "text,who\nx,p\n", "b.csv": "text\ny\n", "c.jsonl": "[\n" },
      { patientColumn: "who" },
    );
    expect(failures.map(({ reason }) => reason).join()).toMatch(/no patient column.*JSON is not well formed/);
  });

  test("a missing patient, however written, joins nobody", async () => {
    expect((await read({ "a.csv": "id,patient,text\n1,NULL,a\n2.0,#REF!,b\n3,,c\n" })).ids).toEqual([
      "1:1",
      "2:2",
      "3:3",
    ]);
  });

  test("repeated ids are told apart", async () => {
    const { ids, warnings } = await read({ "a.csv": "id,patient,text\n1,p,a\n1#2,p,b\n1,q,c\n1,,d\n" });
    expect(ids).toEqual(["p:1", "p:1#2", "q:1#3", "1#4:1#4"]);
    expect(warnings).toHaveLength(2);
  });

  test("a later row settles the order of day and month; failing that, the table is refused", async () => {
    const table = (last) => ({ "a.csv": `date,text\n03/04/2091,a\n${last},b\n` });
    expect((await read(table("13/04/2091"))).notes[0].date).toBe("2091-04-03");
    expect((await read(table("05/06/2091"), { dateOrder: "mdy" })).notes[0].date).toBe("2091-03-04");
    await expect(read(table("05/06/2091"))).rejects.toThrow(/line 2.*`dateOrder`/);
    await expect(read(table("13/04/2091,c\n04/13/2091"))).rejects.toThrow(/line 4.*`dateOrder`/);
  });

  test("a bad row names its patient only where that cell can be trusted", async () => {
    const { ids, failures } = await read({
      "a.csv": "patient,date,text\np,soon,a\nq,,a,secret\nsecret\n1.2E+11,,a\nr,,fine\n",
      "b.csv": "text,patient\na,secret,s\n",
      "c.jsonl":
        '{"patient":"t"}\n{"text":"secret\n[]\n{"patient":9007199254740993,"text":"a"}\n{"patient":"u","text":"a"}',
    });
    expect(ids).toEqual(["r:a-5", "u:c-5"]);
    expect(failures.map(({ line, patient }) => `${line}${patient ?? ""}`)).toEqual([
      "2p",
      "3q",
      "4",
      "5",
      "2",
      "1t",
      "2",
      "3",
      "4",
    ]);
    expect(JSON.stringify(failures)).not.toContain("secret");
  });

  test("rows before a break in the file are kept, and the loss is reported", async () => {
    const { ids, failures } = await read({ "a.csv": 'id,text\n1,a\n2,"b\n3,c\n' });
    expect(ids).toEqual(["1:1"]);
    expect(failures).toMatchObject([
      { line: 3, patient: undefined, reason: expect.stringContaining("rest of the file") },
    ]);
  });
});

test("companions in a folder are named and skipped", async () => {
  const companions = ["README.txt", "1.ann", "evidence.tsv", "log.ndjson", "scan.pdf", "settings.xml"];
  const { ids, failures, warnings } = await read({
    ...Object.fromEntries(companions.map((name) => [name, "patient\tquote\n"])),
    "log.ndjson": '{"event":"start"}',
    "settings.xml": "<settings/>",
    ".hidden.txt": "a",
    "1.txt": "a",
  });
  expect([ids, failures]).toEqual([["1:1"], []]);
  for (const name of companions) expect(warnings.join()).toContain(name);
});

test("a file is read once, however often it is reached", async () => {
  const at = writeFiles({ "a/1.txt": "a" });
  symlinkSync(at(), at("a/loop"));
  expect(await collect(readNotes([at(), at("a"), at("a/1.txt")]))).toHaveLength(1);
});

test("a missing path, no notes, or a failure that nobody hears is refused", async () => {
  await expect(read({ "1.txt": "a" }, {}, ["1.txt", "2.txt"])).rejects.toThrow("2.txt: there is no such file");
  await expect(read({ "README.md": "a" })).rejects.toThrow("no notes");
  await expect(read({ "1.txt": "a", "2.xml": "<" }, { onFailure: undefined })).rejects.toThrow("2.xml");
});
