import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { idsInSplit, type Split } from "../../../evaluation/split.js";
import { asUnreadable, RefusedError } from "../../../platform/errors.js";
import { readText } from "../../../platform/files/read-text.js";
import { type Annotations, type Corpus, type LabelledNote, linkOf } from "./corpus.js";
import { parseBrat } from "./parse-brat.js";
import { readAdeCorpus } from "./read-ade-corpus.js";
import { readPhee } from "./read-phee.js";

/** MACCROBAT's dosage often takes in the frequency, so the two are scored as one. */
const FROM_MACCROBAT = new Map([
  ["Dosage", "Dosage"],
  ["Frequency", "Dosage"],
  ["Administration", "Route"],
]);

/** Reads `.ann` files with the `.txt` beside each, labelled as in n2c2 2018 track 2 or as in MACCROBAT. */
function readBratCorpus(files: string[]): Corpus {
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

export interface CorpusOptions {
  /** By document. All of them unless given. */
  split?: Split;
  /** Keeps this many notes, the same ones on every run. */
  limit?: number;
  /** Mixes in the ADE corpus's sentences that hold no adverse effect. */
  negatives?: boolean;
}

/** Reads a labelled corpus from its folder, or from one of its files. The file names tell which corpus it is. */
export async function readCorpus(
  path: string,
  { split = "all", limit, negatives }: CorpusOptions = {},
): Promise<Corpus> {
  const corpus = await readWhole(path, negatives).catch((error) => {
    throw asUnreadable(error, path);
  });
  const documents = idsInSplit(corpus.documents, split);
  const notes = corpus.notes.filter(({ document }) => documents.has(document));
  const shuffled = idsInSplit(
    notes.map(({ note }) => note.id),
    "all",
  );
  const kept = new Set([...shuffled].slice(0, limit));
  if (kept.size === 0) throw new RefusedError(`${path} has no labelled notes in the split "${split}".`);
  return { ...corpus, notes: notes.filter(({ note }) => kept.has(note.id)) };
}

async function readWhole(path: string, negatives = false): Promise<Corpus> {
  const isFolder = (await stat(path)).isDirectory();
  const folder = isFolder ? path : dirname(path);
  const siblings = (await readdir(folder)).sort().map((name) => join(folder, name));
  const named = (pattern: RegExp, among = isFolder ? siblings : [path]) =>
    among.filter((file) => pattern.test(basename(file)));

  const [effects] = named(/^DRUG-AE\.rel/i);
  const [doses] = named(/^DRUG-DOSE\.rel/i);
  const [negativeFile] = named(/^ADE-NEG\.txt/i, effects || doses ? siblings : []);
  if (negatives && !negativeFile) throw new RefusedError(`--negatives needs the ADE corpus, with its ADE-NEG.txt.`);
  if (effects || doses) return readAdeCorpus({ effects, doses, negatives: negativeFile }, { negatives });
  const standoff = named(/\.ann$/);
  if (standoff.length > 0) return readBratCorpus(standoff);
  const phee = named(/\.jsonl?(\.gz)?$/);
  if (phee.length > 0) return readPhee(phee);
  throw new RefusedError(
    `${path} holds no brat files (.ann with .txt), ADE corpus (DRUG-AE.rel) or PHEE (.json). Unpack an archive first.`,
  );
}
