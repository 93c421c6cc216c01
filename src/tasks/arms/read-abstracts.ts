import { statSync } from "node:fs";
import type { Note } from "../../input/note.js";
import { linesOf, readText } from "../../platform/files/read-text.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import type { Entity } from "../drugs/scoring/corpus.js";
import { readCorpus } from "../drugs/scoring/read-corpus.js";

export interface LabelledAbstract {
  note: Note;
  /** In EBM-NLP, every token, of type `INT`, `PAR`, `OUT` or `O`. In the PICO Corpus, its labelled spans. */
  labels: Entity[];
  isByToken: boolean;
}

/** Reads EBM-NLP in SciBERT's token-a-line form, or a folder of the PICO Corpus's brat files. */
export async function readAbstracts(path: string): Promise<LabelledAbstract[]> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !path.endsWith(".ann")) return readEbmNlp(path);
  const { notes } = await readCorpus(path);
  if (!notes.some(({ gold }) => gold.entities.some(({ type }) => type === "intervention"))) {
    throw new UnreadableError(path, 'no span is labelled "intervention", so this is not the PICO Corpus');
  }
  return notes.map(({ note, gold }) => ({ note, labels: gold.entities, isByToken: false }));
}

/** The original spacing is lost, so the text is the tokens with a space after each. */
function readEbmNlp(path: string): LabelledAbstract[] {
  if (/\.(tar|tar\.gz|tgz|zip)$/i.test(path)) throw new UnreadableError(path, "unpack it, and name the folder");
  const abstracts: LabelledAbstract[] = [];
  for (const [at, line] of linesOf(readText(path)).entries()) {
    const [token, ...fields] = line.trim().split(/[ \t]+/);
    if (token === "") continue;
    if (token === "-DOCSTART-") {
      const id = /\((.+)\)/.exec(line)?.[1] ?? String(abstracts.length + 1);
      abstracts.push({ note: { id, patient: id, text: "" }, labels: [], isByToken: true });
      continue;
    }
    const abstract = abstracts.at(-1);
    const type = /^(?:[BI]-)?(INT|PAR|OUT|O)$/.exec(fields.at(-1) ?? "")?.[1];
    if (!abstract || !type) {
      throw new UnreadableError(path, "EBM-NLP has a -DOCSTART- line, then a token and its label on each line", at + 1);
    }
    const start = abstract.note.text.length;
    abstract.labels.push({ type, start, end: start + token.length });
    abstract.note.text += `${token} `;
  }
  return abstracts;
}
