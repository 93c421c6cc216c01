import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTable } from "../../src/platform/tables/read-table.js";
import { collect, writeFiles } from "../write-files.js";

const columns = { id: ["note_id", "id"], text: ["text", "notes"] };

function read(content, { name = "a.csv", ...options } = {}) {
  return collect(readTable(writeFiles({ [name]: content })(name), { columns, required: ["text"], ...options }));
}

test.each([
  ["commas", 'note_id,text\n1,"a, b"\n2,é\n'],
  ["semicolons", "note_id;text\n1;a, b\n2;é"],
  ["tabs", "note_id\ttext\n1\ta, b\n2\té\n"],
  ["pipes", "note_id|text\n1|a, b\n2|é\n"],
  ["a byte order mark, a sep line and CRLF", "\ufeffsep=;\r\nnote_id;text\r\n1;a, b\r\n2;é\r\n"],
  ["a quoted header after a byte order mark", '\ufeff"note_id","text"\r"1","a, b"\r"2","é"\r'],
  ["titles, one of which is a column's name", 'Notes,\nPrinted "today\n\nnote_id,text\n1,"a, b"\n2,é\n'],
  ["other case and spacing", ' TEXT , Note ID\n"a, b",1\né,2\n'],
  ["empty rows and trailing separators", 'note_id,text\n\n1,"a, b",,\n, \n2,é\n\n'],
])("reads a table with %s", async (_, content) => {
  expect((await read(content)).map((row) => row.values)).toEqual([
    { id: "1", text: "a, b" },
    { id: "2", text: "é" },
  ]);
});

test("gives each row's first line, counting breaks inside cells", async () => {
  const rows = await read('Title\r\nid,text\r\n1,"a\r\nb"\r\n\r\n2,c\r\n');
  expect(rows.map(({ line, values }) => [line, values.text])).toEqual([
    [3, "a\r\nb"],
    [6, "c"],
  ]);
});

test("keeps quotes that are part of an unquoted cell", async () => {
  const rows = await read('id\ttext\n1\t5\' 2" tall\n2\t"Fine" he says\n', { name: "a.tsv" });
  expect(rows.map((row) => row.values.text)).toEqual(["5' 2\" tall", '"Fine" he says']);
});

test("gives back whatever a CSV writer wrote", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", " ", '"', ",", ";", "\t", "\n", "\r\n", "é", "😀", "\ufffd") });
  const property = fc.asyncProperty(fc.array(cell), fc.constantFrom(",", ";", "\t", "|"), async (texts, delimiter) => {
    const rows = await read(stringify([["id", "text"], ...texts.map((text, at) => [at, text])], { delimiter }));
    expect(rows.map((row) => row.values.text)).toEqual(texts);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("reads a gzipped table of many chunks", async () => {
  const text = "é😀\n".repeat(1000);
  const rows = await read(gzipSync(`id,text\n${`1,"${text}"\n`.repeat(200)}`), { name: "a.csv.gz" });
  expect(rows.filter((row) => row.values.text === text)).toHaveLength(200);
});

test("marks bad rows and goes on", async () => {
  const content = Buffer.from('id,text\n1,a,b\n2,caf\xe9\n3,"open\n4,"lost"\n5,fine\n', "latin1");
  expect((await read(content, { keepBadRows: true })).map(({ line, fault }) => [line, fault])).toEqual([
    [2, expect.stringContaining("3 cells")],
    [3, expect.stringContaining("not UTF-8")],
    [4, expect.stringContaining("quote is not closed")],
    [6, undefined],
  ]);
});

test.each([
  ["id,secret\n1,a\n", /no text column \(looked for: text, notes\)$/],
  ["", /no text column/],
  ["id,text,Text\n1,a,b\n", /two columns are named "text"/],
  ["id,text\n1,a,secret\n", /line 2: the row has 3 cells/],
  ['id,text\n1,a\n2,"secret\n', /line 3: a quote is never closed$/],
  [Buffer.from("\ufeffid,text\n1,a\n", "utf16le"), /not UTF-8/],
])("refuses table %#, quoting none of it", async (content, message) => {
  const error = await read(content).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("secret");
});

test("refuses a damaged archive and a row past the limit", async () => {
  await expect(read(gzipSync("id,text\n1,a\n").subarray(0, 20), { name: "a.csv.gz" })).rejects.toThrow("gzip data");
  await expect(read(`id,text\n1,${"a".repeat(17 * 2 ** 20)}`)).rejects.toThrow("16 MB");
});
