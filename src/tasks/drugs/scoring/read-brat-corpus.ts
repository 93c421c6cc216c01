import { basename } from "node:path";
import { readText } from "../../../platform/files/read-text.js";
import { type Annotations, type Corpus, type LabelledNote, linkOf } from "./corpus.js";
import { parseBrat } from "./parse-brat.js";

/** MACCROBAT's dosage often takes in the frequency, so the two are scored as one. */
const FROM_MACCROBAT = new Map([
  ["Dosage", "Dosage"],
  ["Frequency", "Dosage"],
  ["Administration", "Route"],
]);

/** Reads `.ann` files with the `.txt` beside each, labelled as in n2c2 2018 track 2 or as in MACCROBAT. */
export function readBratCorpus(files: string[]): Corpus {
  const notes: LabelledNote[] = [];
  for (const file of files) {
    const id = basename(file, ".ann");
    const text = readText(file.replace(/ann$/, "txt"));
    const gold = parseBrat(readText(file), { file, text });
    notes.push({ note: { id, patient: id, text }, document: id, gold });
  }
  const documents = notes.map(({ document }) => document);
  if (!notes.some(({ gold }) => gold.links.some(({ type }) => type === "MODIFY"))) {
    return { format: "n2c2", notes, documents };
  }
  return {
    format: "MACCROBAT",
    notes: notes.map((labelled) => ({ ...labelled, gold: medicationLinks(labelled.gold) })),
    documents,
    typeNames: { Strength: "Dosage", Dosage: "Dosage", Frequency: "Dosage", Route: "Route" },
    caveat: "Strength, Dosage and Frequency are scored together as Dosage, which is how MACCROBAT labels them.",
  };
}

function medicationLinks({ links }: Annotations): Annotations {
  return {
    entities: [],
    links: links.flatMap(({ type, value, drug }) => {
      const name = FROM_MACCROBAT.get(value.type);
      return name && type === "MODIFY" && drug.type === "Medication" ? linkOf(name, value, drug) : [];
    }),
  };
}
