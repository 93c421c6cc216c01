import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readCorpus } from "../../../../src/tasks/drugs/scoring/read-corpus.js";
import { writeFiles } from "../../../write-files.js";

const linksOf = ({ notes }) =>
  notes.flatMap(({ note: { id, text }, gold }) =>
    gold.links.map(({ type, value, drug }) => {
      return `${id} ${type} ${text.slice(value.start, value.end)} < ${text.slice(drug.start, drug.end)}@${drug.start}`;
    }),
  );

const SENTENCE = "Zorbex was safe, but more Zorbex 5 mg caused rash.";
const ADE = {
  "DRUG-AE.rel.gz": gzipSync(`11|${SENTENCE}|rash|145|149|Zorbex|126|132\r\n`),
  "DRUG-DOSE.rel": `11|${SENTENCE}|5 mg|133|137|Zorbex|126|132\n`,
  "ADE-NEG.txt": Array.from({ length: 12 }, (_, at) => `${11 + (at % 6)} NEG Sentence ${at}.\n`).join(""),
};

test("places the ADE corpus's pairs by the distance between their offsets", async () => {
  const corpus = await readCorpus(writeFiles(ADE)());
  expect(corpus.notes).toHaveLength(1);
  expect(linksOf(corpus)).toEqual(["11-1 ADE rash < Zorbex@26", "11-1 Dosage 5 mg < Zorbex@26"]);
});

test("splits by paper, and limits to the same sentences each time", async () => {
  const folder = writeFiles(ADE)();
  const read = async (options) => (await readCorpus(folder, { negatives: true, ...options })).notes;
  const [development, heldOut] = [await read({ split: "development" }), await read({ split: "held-out" })];
  expect(development.length + heldOut.length).toBe(13);
  expect(heldOut.filter(({ document }) => development.some((other) => other.document === document))).toEqual([]);
  const three = await read({ limit: 3 });
  expect(three).toHaveLength(3);
  expect(await read({ limit: 5 })).toEqual(expect.arrayContaining(three));
});

test("reads PHEE's events, without a negated effect", async () => {
  const mention = (text, start) => ({ text: [[text]], start: [[start]] });
  const event = {
    event_type: "Adverse_event",
    Effect: mention("rash", 2),
    Treatment: { Drug: mention("Zorbex", 18), Route: mention("oral", 13) },
  };
  const row = (id, events) => JSON.stringify({ id, context: "😀 rash after oral Zorbex", annotations: [{ events }] });
  const at = writeFiles({
    "dev.json": `${row("7_1", [event])}\n${row("7_2", [{ ...event, Negated: { value: true } }])}`,
  });
  expect(linksOf(await readCorpus(at("dev.json")))).toEqual([
    "7_1 Route oral < Zorbex@19",
    "7_1 ADE rash < Zorbex@19",
    "7_2 Route oral < Zorbex@19",
  ]);
});

test("reads MACCROBAT's modifiers of medications, through their events", async () => {
  const at = writeFiles({
    "5.txt": "oral Zorbex 5 mg, mild rash",
    "5.ann": `T1\tAdministration 0 4\toral\nT2\tMedication 5 11\tZorbex\nE1\tMedication:T2 \nT3\tDosage 12 16\t5 mg
T4\tSeverity 18 22\tmild\nT5\tSign_symptom 23 27\trash\n*\tOVERLAP E1 E1
R1\tMODIFY Arg1:T1 Arg2:E1\t\nR2\tMODIFY Arg1:T3 Arg2:E1\nR3\tMODIFY Arg1:T4 Arg2:T5`,
  });
  expect(linksOf(await readCorpus(at()))).toEqual(["5 Route oral < Zorbex@5", "5 Dosage 5 mg < Zorbex@5"]);
});

test.each([
  [{ "corpus.tar.gz": "" }, {}, "Unpack an archive"],
  [{ "DRUG-AE.rel": "11|A rash.|rash|0|4|Zorbex|9|15" }, {}, "line 1"],
  [{ "dev.json": '{"id":"1"}' }, {}, "not a PHEE sentence"],
  [{ "1.ann": "", "1.txt": "" }, { negatives: true }, "needs the ADE corpus"],
])("refuses %j", async (files, options, message) => {
  await expect(readCorpus(writeFiles(files)(), options)).rejects.toThrow(message);
});
