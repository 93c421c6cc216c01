import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import { parquetWriteFile } from "hyparquet-writer";
import { groupBy } from "../../../../dist/platform/collections.js";
import { openPrivateFile, writePrivateFile } from "../../../../dist/platform/files/private-file.js";

function writeJsonLines(path, notes, rowOf = (note) => note) {
  const file = openPrivateFile(path);
  for (const note of notes) file.write(`${JSON.stringify(rowOf(note))}\n`);
  file.commit();
}

const csvOf = (notes) => stringify([...notes], { header: true });

const documentOf = ({ id, patient, date, text }) => ({
  resourceType: "DocumentReference",
  id,
  subject: { reference: `Patient/${patient}` },
  date,
  content: [{ attachment: { contentType: "text/plain", data: Buffer.from(text).toString("base64") } }],
});

export function writeFolder(folder, files) {
  mkdirSync(folder);
  for (const [name, text] of files) writeFileSync(join(folder, name), text, { mode: 0o600 });
}

function n2c2File([patient, notes]) {
  const records = notes.map(({ date, text }) => `\nRecord date: ${date}\n${text}\n`).join("*".repeat(100));
  const tags = '<TAGS><HBA1C met="met" /><CREATININE met="not met" /><MI-6MOS met="not met" /></TAGS>';
  return [`${patient}.xml`, `<PatientMatching><TEXT><![CDATA[${records}]]></TEXT>${tags}</PatientMatching>`];
}

/** For each format, what writes notes to a path. */
export const writeNotes = {
  jsonl: writeJsonLines,
  ndjson: (path, notes) => writeJsonLines(path, notes, documentOf),
  csv: (path, notes) => writePrivateFile(path, csvOf(notes)),
  "csv.gz": (path, notes) => writePrivateFile(path, gzipSync(csvOf(notes), { level: 1 })),
  parquet(filename, [...notes]) {
    // With a dictionary, each repeated note would be stored once.
    const column = (name) => ({ name, type: "STRING", encoding: "PLAIN", data: notes.map((note) => note[name]) });
    parquetWriteFile({ filename, columnData: Object.keys(notes[0]).map(column), rowGroupSize: notes.length });
  },
  text: (path, notes) =>
    writeFolder(
      path,
      Array.from(notes, ({ id, text }) => [`${id}.txt`, text]),
    ),
  n2c2: (path, notes) => writeFolder(path, [...groupBy(notes, ({ patient }) => patient)].map(n2c2File)),
};
