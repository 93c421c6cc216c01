import { UnreadableError } from "../../../platform/errors.js";
import { linesOf, readText } from "../../../platform/files/read-text.js";
import { type Corpus, type LabelledNote, type Link, linkOf } from "./corpus.js";

export interface AdeFiles {
  effects?: string;
  doses?: string;
  negatives?: string;
}

const PAIR = /^(\d+)\|(.+)\|([^|]+)\|(\d+)\|\d+\|([^|]+)\|(\d+)\|\d+$/;
const NEGATIVE = /^(\d+) NEG (.*)$/;

/** Reads the ADE corpus (Gurulingappa et al. 2012). A sentence is a note, `PMID-N`, numbered as the files meet it. */
export function readAdeCorpus(files: AdeFiles, { negatives = false } = {}): Corpus {
  const papers = new Map<string, Map<string, LabelledNote & { types: string[] }>>();
  const sentenceOf = (document: string, text: string) => {
    const sentences = papers.get(document) ?? new Map<string, LabelledNote & { types: string[] }>();
    const labelled = sentences.get(text) ?? {
      note: { id: `${document}-${sentences.size + 1}`, patient: document, text },
      document,
      gold: { entities: [], links: [] },
      types: [],
    };
    papers.set(document, sentences.set(text, labelled));
    return labelled;
  };
  for (const [type, path] of Object.entries({ ADE: files.effects, Dosage: files.doses })) {
    for (const { file, line, row } of rowsOf(path)) {
      const [, document, text, value, valueAt, drug, drugAt] = PAIR.exec(row) ?? [];
      const link = document && placePair(text, { type, value, drug, distance: Number(valueAt) - Number(drugAt) });
      if (!link) throw new UnreadableError(file, "this is not PMID|sentence|effect|begin|end|drug|begin|end", line);
      const { gold, types } = sentenceOf(document, text);
      if (!gold.links.some((other) => JSON.stringify(other) === JSON.stringify(link))) gold.links.push(link);
      types.push(type);
    }
  }
  for (const { file, line, row } of rowsOf(files.negatives)) {
    const [, document, text] = NEGATIVE.exec(row) ?? [];
    if (!document) throw new UnreadableError(file, 'this is not "PMID NEG sentence"', line);
    const { types } = sentenceOf(document, text);
    if (negatives) types.push("ADE", "Dosage");
  }
  return {
    format: "ADE corpus",
    notes: [...papers.values()].flatMap((sentences) => [...sentences.values()]).filter(({ types }) => types.length > 0),
    documents: [...papers.keys()],
    typeNames: { ADE: "ADE", Strength: "Dosage", Dosage: "Dosage" },
    caveat: negatives
      ? "The negative sentences hold unlabelled doses, so Dosage precision is a lower bound."
      : "Each type is scored only on the sentences known to hold it, as in the papers.",
  };
}

function rowsOf(file?: string): { file: string; line: number; row: string }[] {
  if (!file) return [];
  const rows = linesOf(readText(file));
  return rows.map((row, index) => ({ file, line: index + 1, row: row.trim() })).filter(({ row }) => row !== "");
}

/** The corpus counts offsets from the start of the abstract, which it does not supply: only their difference helps. */
function placePair(
  text: string,
  { type, value, drug, distance }: { type: string; value: string; drug: string; distance: number },
): Link | undefined {
  for (let at = text.indexOf(drug); at >= 0; at = text.indexOf(drug, at + 1)) {
    const start = at + distance;
    if (start >= 0 && text.startsWith(value, start)) {
      return linkOf(type, { start, end: start + value.length }, { start: at, end: at + drug.length });
    }
  }
  return undefined;
}
