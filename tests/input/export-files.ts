import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { readPatients } from "../../src/input/read-patients.js";
import { collect } from "../write-files.js";

export const ndjson = (...resources) => resources.map((resource) => `${JSON.stringify(resource)}\n`).join("");

export const attachment = (text, contentType = "text/plain; charset=utf-8") => ({
  attachment: { contentType, data: Buffer.from(text).toString("base64") },
});

export const person = (id, fields = {}) => ({ resourceType: "Patient", id, ...fields });

export const document = (id, patient, text, fields = {}) => ({
  resourceType: "DocumentReference",
  id,
  status: "current",
  subject: { reference: `Patient/${patient}` },
  date: "2020-03-14T23:30:00-05:00",
  content: [attachment(text)],
  ...fields,
});

/** An xlsx file from the XML of each sheet's rows. Style 1 is a date, 2 a percentage, and 3 has five digits. */
export function workbook(sheets: Record<string, string>, strings = "") {
  const names = Object.keys(sheets);
  const parts = {
    "workbook.xml": `<workbook>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join("")}</workbook>`,
    "_rels/workbook.xml.rels": `<r>${[...names, "styles", "sharedStrings"].map((name) => `<l Id="${name}" Type="a/${name}" Target="${name}.xml"/>`).join("")}</r>`,
    "styles.xml": `<s><numFmt numFmtId="164" formatCode="00000"/><cellXfs>${[0, 14, 10, 164].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></s>`,
    "sharedStrings.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(names.map((name) => [`${name}.xml`, `<sheetData>${sheets[name]}</sheetData>`])),
  };
  return zipOf(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [`xl/${name}`, xml])));
}

export function zipOf(files: Record<string, string | Uint8Array>) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

/** Cells are text, but for those given as XML. */
export const sheetRow = (...cells) =>
  `<row>${cells.map((cell) => (cell.startsWith("<") ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`)).join("")}</row>`;

export async function readExport(path, options = {}) {
  const result = { failures: [], warnings: [], optedOut: undefined };
  const patients = await collect(
    readPatients([path], {
      facts: [],
      onFailure: (failure) => result.failures.push(failure),
      onWarning: (warning) => result.warnings.push(warning),
      onOptOut: (count) => Object.assign(result, { optedOut: count }),
      ...options,
    }),
  );
  return { ...result, patients, ids: patients.map(({ id }) => id) };
}
