import { symlinkSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { loadOntology } from "../../src/indexing/manage/load-ontology.js";
import { loadCueRules } from "../../src/mapper/context/load-cue-rules.js";
import { readCodeList } from "../../src/ontology/sets/build-concept-set.js";
import { createExpander } from "../../src/platform/expand-choices.js";
import { readText } from "../../src/platform/files/read-text.js";
import { walkFiles } from "../../src/platform/files/walk-files.js";
import { parseJson } from "../../src/platform/json.js";
import { parseYamlSource } from "../../src/platform/yaml/yaml-source.js";
import { readTrials } from "../../src/tasks/screening/drafting/read-trials.js";
import { attachment, document, ndjson, readExport, sheetRow, workbook, zipOf } from "../input/export-files.js";
import { writeFiles } from "../write-files.js";

const MB = 2 ** 20;
const BOMB = "300 times its packed size";
const NESTED = "nested over the limit of 100 levels";
const deep = (open) => open.repeat(100_000);
const blankLines = `${" ".repeat(1023)}\n`.repeat(20 * 1024);

/** Why a file of notes was refused, or a part of it set aside. */
async function faultOf(name, content) {
  const reading = readExport(writeFiles({ [name]: await content })(name));
  return reading.then(({ failures }) => failures.map(({ reason }) => reason).join(), String);
}

describe("notes", () => {
  const html = (markup) =>
    ndjson(document("a", "1", "", { content: [attachment(markup, "text/html")] }), document("b", "2", "Seen."));
  const parquet = () => {
    const columnData = [{ name: "text", type: "STRING", data: [blankLines] }];
    return new Uint8Array(parquetWriteBuffer({ columnData, codec: "GZIP", compressors: { GZIP: gzipSync } }));
  };
  test.each([
    ["n.txt.gz", () => gzipSync(blankLines), "16 MB"],
    ["n.jsonl.gz", () => gzipSync(`{"text":"a"}\n${blankLines}`), BOMB],
    ["n.json.gz", () => gzipSync(`[\n${blankLines}`), BOMB],
    ["n.parquet", parquet, BOMB],
    ["n.jsonl", () => `{"text":"a"}\n{"text":"${"a".repeat(17 * MB)}"}`, "16 MB"],
    ["n.jsonl", () => `{"text":"a"}\n{"text":${deep("[")}`, NESTED],
    ["n.xml", () => deep("<a>"), NESTED],
    ["n.xlsx", () => workbook({ Sheet: deep("<a>") }), NESTED],
    [
      "n.xlsx",
      () =>
        workbook(
          { Sheet: sheetRow("text") + sheetRow('<c t="s"><v>0</v></c>'.repeat(1000)).repeat(40) },
          `<si><t>${"a".repeat(30_000)}</t></si>`,
        ),
      "1,024 MB",
    ],
    ["n.ndjson", () => html(deep("<b><i>")), "100,000 tags"],
  ])("%s (%#) is refused at its limit", async (name, make, limit) => {
    expect(await faultOf(name, make())).toContain(limit);
  });

  test("a small file may pack as well as it likes", async () => {
    const at = writeFiles({ "n.csv.gz": gzipSync(`text\n${"a".repeat(MB)}`) });
    expect((await readExport(at())).patients[0].notes[0].text).toHaveLength(MB);
  });

  test("an HTML cell that spans a billion others is read as one", async () => {
    const at = writeFiles({
      "n.ndjson": html('<table><tr><td colspan="1000000000" rowspan=1e9>Seen.</td></tr></table>'),
    });
    expect((await readExport(at())).patients[0].notes[0].text).toBe("Seen.");
  });

  test("entities that a DOCTYPE declares are not expanded", async () => {
    expect(await faultOf("n.xml", '<!DOCTYPE a [<!ENTITY b "ha">]><a><TEXT>&b;</TEXT></a>')).toContain(
      "not well formed",
    );
  });
});

describe("terminologies", () => {
  const obo = `format-version: 1.2\n${blankLines}`;
  const understated = async () => {
    const zip = await zipOf({ "a.obo": obo });
    zip.writeUInt32LE(MB, zip.lastIndexOf("PK\x01\x02") + 24);
    return zip;
  };
  const inner = () => zipOf({ "a.obo": obo.slice(0, 10 * MB) });
  test.each([
    ["a.obo.gz", () => gzipSync(obo), BOMB],
    ["a.zip", () => zipOf({ "a.obo": obo }), BOMB],
    ["a.zip", () => zipOf({ "a.obo.gz": gzipSync(obo) }), BOMB],
    ["a.zip", async () => zipOf({ "b.zip": await inner(), "c.zip": await inner() }), BOMB],
    ["a.zip", understated, "larger than its archive declares"],
    ["a.obo", () => `format-version: 1.2\n${"a".repeat(17 * MB)}`, "16 MB"],
    ["a.xml", () => `<DescriptorRecordSet>${deep("<a>")}`, NESTED],
    ["a.json", () => `{"graphs":${deep("[")}`, NESTED],
  ])("%s (%#) is refused at its limit", async (name, make, limit) => {
    const at = writeFiles({ [name]: await make() });
    await expect(loadOntology([at(name)], { index: at("index") })).rejects.toThrow(limit);
  });
});

test("code lists and trials have the limit of nesting", () => {
  for (const text of [deep("<a>"), deep('{"a":')]) {
    expect(() => readCodeList(writeFiles({ "a.txt": text })("a.txt"))).toThrow(NESTED);
    expect(() => readTrials(text, "a.txt")).toThrow(NESTED);
  }
});

test("brackets inside JSON's strings are not nesting", () => {
  const text = `\\"${deep("[{")}`;
  expect(parseJson(JSON.stringify([text]), "a.json")).toEqual([text]);
});

test.each([
  [deep("["), NESTED],
  [deep("- "), NESTED],
  ["a: &a [*a]", "1,000,000 values"],
  [
    Array.from({ length: 12 }, (_, at) => `k${at}: &a${at} [${Array(9).fill(at ? `*a${at - 1}` : "x")}]`).join("\n"),
    "1,000,000 values",
  ],
  [`a: &a x\nb: [${Array(1001).fill("*a")}]`, "1,000 aliases"],
])("YAML (%#) is refused at its limit", (text, limit) => {
  expect(() => parseYamlSource(text, "p.yaml", "protocol")).toThrow(limit);
});

test("the phrases of one file share a limit", () => {
  const expand = createExpander();
  expect(expand("{a,b}".repeat(16))).toHaveLength(65_536);
  expect(() => expand("{a,b}".repeat(16))).toThrow("100,000 phrases");
});

test("a huge file is refused unread, and a device with no end at the limit", () => {
  const path = writeFiles({ "rules.tsv": "" })("rules.tsv");
  truncateSync(path, 17 * MB);
  expect(() => loadCueRules(path)).toThrow("16 MB");
  if (process.platform !== "win32") expect(() => readText("/dev/zero")).toThrow("16 MB");
});

test("links that loop are followed once", () => {
  const at = writeFiles({ "a/note.txt": "Seen." });
  for (const name of ["a/one", "a/two"]) symlinkSync(at(), at(name));
  expect(walkFiles([at()])).toEqual([{ path: at("a/note.txt"), subfolders: ["a"] }]);
});
