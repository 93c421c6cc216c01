import type { Index } from "../../indexing/open-index.js";
import { type Corpus, isCurrentFormat, openCorpus } from "./open-corpus.js";

/** The index with which a corpus was last tagged. It has no sources where the starter vocabulary served alone. */
interface MadeWith {
  folder?: string;
  sources: string[];
}

export function readMadeWith(folder: string): MadeWith | undefined {
  const corpus = openCorpus(folder, "read");
  try {
    const json = isCurrentFormat(corpus) && corpus.prepare<[], string>("SELECT json FROM made_with").pluck().get();
    return json ? JSON.parse(json) : undefined;
  } finally {
    corpus.close();
  }
}

export function writeMadeWith(corpus: Corpus, { folder, manifest }: Index): void {
  const sources = manifest.sources.map(({ name }) => name);
  const madeWith: MadeWith = { folder: sources.length > 0 ? folder : undefined, sources };
  corpus.prepare("INSERT OR REPLACE INTO made_with (rowid, json) VALUES (1, ?)").run(JSON.stringify(madeWith));
}
