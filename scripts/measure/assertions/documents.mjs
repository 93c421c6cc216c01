// The public documents whose mentions are labelled, each in the development or the held-out part of its set.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { parseTar } from "nanotar";
import { idsInSplit } from "../../../dist/evaluation/split.js";

const unzipped = (path) => gunzipSync(readFileSync(path));
const rowsOf = (bytes) => parse(bytes, { columns: true });

const READERS = {
  mtsamples: (folder) =>
    rowsOf(unzipped(join(folder, "mtsamples.csv.gz"))).map((row) => ({ id: row.note_id, text: row.transcription })),
  "aci-bench": (folder) =>
    ["train.csv", "valid.csv"]
      .flatMap((file) => rowsOf(readFileSync(join(folder, file))))
      .map((row) => ({ id: row.encounter_id, text: row.note })),
  maccrobat: (folder) =>
    parseTar(unzipped(join(folder, "maccrobat.tar.gz")))
      .filter(({ name }) => name.endsWith(".txt"))
      .map(({ name, text }) => ({ id: name.match(/(\d+)\.txt$/)[1], text })),
  // The kit names no reports, and gives a condition's place away in capitals. A sentence is a document, in lower case.
  "negex-context": (folder) => {
    const rows = readFileSync(join(folder, "rsAnnotations-1-120-random.txt"), "utf8").trim().split(/\r?\n/).slice(1);
    const byText = new Map(rows.map((row) => row.split("\t")).map(([id, , text]) => [text.toLowerCase(), id]));
    return [...byText].map(([text, id]) => ({ id, text }));
  },
  bioscope: (folder) =>
    [
      ...unzipped(join(folder, "abstracts.xml.gz"))
        .toString()
        .matchAll(/<DocID[^>]*>(\d+)<\/DocID>(.*?)<\/Document>/gs),
    ].map(([, id, xml]) => ({
      id,
      text: xml
        .replace(/<[^>]+>/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    })),
};

/** `data` is the folder that holds a folder for each set. */
export function readDocuments(data, sets = Object.keys(READERS)) {
  return sets.flatMap((set) => {
    const documents = READERS[set](join(data, set));
    const ids = documents.map(({ id }) => id);
    const heldOut = idsInSplit(ids, "held-out");
    return documents.map((document) => ({ ...document, set, isHeldOut: heldOut.has(document.id) }));
  });
}
