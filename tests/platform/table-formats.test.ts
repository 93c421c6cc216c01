import { brotliCompressSync, gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { readExport, sheetRow, workbook } from "../input/export-files.js";
import { writeFiles } from "../write-files.js";

const parquet = (columnData, options = {}) => new Uint8Array(parquetWriteBuffer({ columnData, ...options }));

test.each(["UNCOMPRESSED", "SNAPPY", "GZIP", "BROTLI"])(
  "reads %s Parquet across pages and row groups",
  async (codec) => {
    const texts = Array.from({ length: 50 }, (_, at) => `Note ${at}\r\n5 µg`);
    const columns = [
      { name: "person_id", type: "INT64", data: texts.map(() => 9007199254740993n) },
      { name: "note_date", type: "TIMESTAMP", data: texts.map((_, at) => (at ? new Date("2020-03-14T23:59Z") : null)) },
      { name: "note_text", type: "STRING", data: texts },
    ];
    const compressors = { GZIP: gzipSync, BROTLI: brotliCompressSync };
    const at = writeFiles({ "n.parquet": parquet(columns, { codec, compressors, rowGroupSize: 20, pageSize: 64 }) });
    const { patients, ids } = await readExport(at());
    expect(ids).toEqual(["9007199254740993"]);
    expect(patients[0].notes).toMatchObject(texts.map((text, at) => ({ text, date: at ? "2020-03-14" : undefined })));
  },
);

test("bad UTF-8 in Parquet is its patient's failure", async () => {
  const text = { name: "text", type: "BYTE_ARRAY", data: [Buffer.from([0xff]), Buffer.from("Seen.")] };
  const at = writeFiles({ "n.parquet": parquet([text, { name: "patient", type: "STRING", data: ["1", "2"] }]) });
  expect(await readExport(at())).toMatchObject({ ids: ["2"], failures: [{ patient: "1", line: 1 }] });
});

test("reads a workbook's sheets of notes and of patients, below their titles", async () => {
  const header = sheetRow("MRN", "Date", "Text");
  const sheets = {
    First: sheetRow("Export") + header + sheetRow("<c><v>1</v></c>", '<c r="C3" t="s"><v>0</v></c>'),
    People: sheetRow("MRN", "DOB") + sheetRow("1", '<c s="1"><v>18264</v></c>'),
    Second: header + sheetRow("1", '<c s="1"><v>43538.5</v></c>', "Later.") + sheetRow("2", "", "x".repeat(32_767)),
  };
  const strings = "<si><r><t>GFR &lt; 30_x000D_\n</t></r><r><t> bold </t></r><rPh><t>guide</t></rPh></si>";
  const { patients, failures } = await readExport(writeFiles({ "n.xlsx": await workbook(sheets, strings) })());
  expect(patients).toMatchObject([
    {
      notes: [{ text: "GFR < 30\r\n bold " }, { text: "Later.", date: "2019-03-14" }],
      demographics: { birth: { latest: "1950-01-01" } },
    },
  ]);
  expect(failures).toMatchObject([{ patient: "2", line: 3, reason: expect.stringContaining("32,767") }]);
});

test.each([
  ["n.xlsx", "patient,text\n1,secret", "not an xlsx workbook"],
  ["n.xlsx", workbook({ Sheet: "<row>secret</c>" }), "not an xlsx workbook"],
  ["n.xlsx", workbook({ Sheet: " ".repeat(2 ** 25) }), "300 times its packed size"],
  ["n.parquet", "patient,text\n1,secret", "not Parquet"],
])("refuses a damaged or inflating %s (%#)", async (name, content, reason) => {
  const reading = readExport(writeFiles({ [name]: await content })(name));
  await expect(reading).rejects.toThrow(reason);
  await expect(reading).rejects.not.toThrow("secret");
});
