import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { readNotes } from "../../src/input/open-input.js";
import { readPatients } from "../../src/input/read-patients.js";
import { collect, writeFiles } from "../write-files.js";

const TEXTS = Array.from({ length: 1000 }, () => randomBytes(4000).toString("hex"));
const TABLE = ["patient,text", ...TEXTS.map((text, at) => `${at % 250},${text}`)].join("\n");

test.each([
  ["notes.csv", () => TABLE],
  ["notes.csv.gz", () => gzipSync(TABLE, { level: 1 })],
  ["notes.parquet", () => new Uint8Array(parquetWriteBuffer({ columnData: [{ name: "text", data: TEXTS }] }))],
])("the share of %s that has been read keeps pace with its notes", async (name, content) => {
  const reads = [];
  await collect(readNotes([writeFiles({ [name]: content() })(name)], { onRead: (read) => reads.push(read) }));
  expect(reads).toHaveLength(1000);
  // Streams read a megabyte or two ahead.
  for (const { count, share } of reads) expect(share - count / 1000).toSatisfy((lead) => lead > -0.01 && lead < 0.5);
});

test("the total is known by the first patient, of a table or of a file each", async () => {
  const at = writeFiles({ "notes.csv": TABLE, "each/a.txt": "A.", "each/b.txt": "B.", "each/c.txt": "C." });
  for (const [path, expected] of [
    ["notes.csv", { patients: 250, notes: 1000 }],
    ["each", { patients: 3, notes: 3 }],
  ]) {
    const totals = [];
    for await (const _ of readPatients([at(path)], { onTotal: (total) => totals.push(total) })) break;
    expect(totals.at(-1)).toEqual(expected);
  }
});

test("a signal stops the sorting of a table by patient", async () => {
  const stop = new AbortController();
  let read = 0;
  const options = { signal: stop.signal, onRead: () => ++read === 10 && stop.abort() };
  await expect(collect(readPatients([writeFiles({ "n.csv": TABLE })("n.csv")], options))).rejects.toThrow(/abort/);
  expect(read).toBe(10);
});
