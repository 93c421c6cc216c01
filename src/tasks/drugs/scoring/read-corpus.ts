import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { idsInSplit, type Split } from "../../../evaluation/split.js";
import { RefusedError } from "../../../platform/refused-error.js";
import { asUnreadable } from "../../../platform/unreadable-error.js";
import type { Corpus } from "./corpus.js";
import { readAdeCorpus } from "./read-ade-corpus.js";
import { readBratCorpus } from "./read-brat-corpus.js";
import { readPhee } from "./read-phee.js";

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
