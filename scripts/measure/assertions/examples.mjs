// The labelled mentions, as the mapper reads them today.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { idsInSplit, seededOrder } from "../../../dist/evaluation/split.js";
import { openStarter } from "../../../dist/indexing/open-index.js";
import { expandChoices } from "../../../dist/platform/expand-choices.js";
import { readDataTable } from "../../../dist/platform/tables/read-data-table.js";
import { readDocuments } from "./documents.mjs";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export const LETTERS = {
  c: "current",
  p: "past",
  g: "given",
  a: "allergy",
  n: "denied",
  u: "uncertain",
  h: "named",
  o: "someone else's",
  w: "another sense",
};

/** A passage with its marks, as in "Has ⟦c asthma⟧.", taken out. */
function unmark(marked) {
  const spans = [];
  let removed = 0;
  const text = marked.replace(/⟦(\w) ([^⟧]*)⟧/g, (whole, letter, term, at) => {
    spans.push({ start: at - removed, end: at - removed + term.length, letter });
    removed += whole.length - term.length;
    return term;
  });
  return { text, spans };
}

function readWritten() {
  const passages = readdirSync(here("written")).flatMap((file) =>
    readFileSync(here(`written/${file}`), "utf8")
      .split(/^====\n/m)
      .map((marked, at) => ({ set: "written", id: `${file}:${at + 1}`, ...unmark(marked.trimEnd()) })),
  );
  const ids = passages.map(({ id }) => id);
  const heldOut = idsInSplit(ids, "held-out");
  return passages.map((passage) => ({ ...passage, isHeldOut: heldOut.has(passage.id) }));
}

const SENTENCES_PER_FRAME = 150;
const NEIGHBOURS = ["", "", "Seen in clinic today. ", "She is 64. ", "Doing well. "];

/** A seeded sample of each frame's sentences. They are only trained on. */
function readFrames() {
  const frames = readFileSync(here("plain-frames.txt"), "utf8").trim().split("\n").slice(1);
  return frames.flatMap((frame) =>
    seededOrder(expandChoices(frame), "frames")
      .slice(0, SENTENCES_PER_FRAME)
      .map((marked, at) => ({ set: "frames", id: marked, ...unmark(NEIGHBOURS[at % NEIGHBOURS.length] + marked) })),
  );
}

function readPublic(data) {
  const rows = new Map(readDataTable(here("labels.tsv")).map((row) => [`${row.set} ${row.document}`, row.mentions]));
  return readDocuments(data).flatMap((document) => {
    const marks = [...(rows.get(`${document.set} ${document.id}`) ?? "").matchAll(/(\d+)-(\d+)(\w)/g)];
    const spans = marks.map(([, start, end, letter]) => ({ start: Number(start), end: Number(end), letter }));
    return spans.length > 0 ? [{ ...document, spans }] : [];
  });
}

/** Each is a mention, its tagged note, its document and its label. Without `data`, only the written passages are read. */
export async function readExamples(data) {
  const { mapper } = await openStarter();
  return [...(data ? readPublic(data) : []), ...readWritten(), ...readFrames()].flatMap((document) => {
    const tagged = mapper.tag({ id: document.id, patient: document.id, text: document.text });
    return document.spans.flatMap(({ start, end, letter }) => {
      const mention = tagged.mentions.find(
        (found) =>
          found.start < end &&
          start < found.end &&
          !found.nested &&
          !found.measurements &&
          found.concept?.group !== "anatomy",
      );
      return mention && LETTERS[letter] ? [{ mention, tagged, document, label: LETTERS[letter] }] : [];
    });
  });
}
