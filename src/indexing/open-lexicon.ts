import { LEXICON_VERSION, type Lexicon, readLexicon, writeLexicon } from "../mapper/lexicon/lexicon.js";
import type { Term } from "../ontology/ontology.js";
import type { Cache, OpenStore } from "./open-ontology.js";

const TERMS_PER_REPORT = 2 ** 16;

/** The store's lexicon, compiled anew if the cache has none for these terms and this version of the mapper. */
export async function openLexicon(
  { store, manifest }: OpenStore,
  cache: Cache,
  onProgress?: (fraction: number) => void,
): Promise<Lexicon> {
  const name = `${manifest.fingerprint}-${LEXICON_VERSION}.lexicon`;
  const cached = cache.find(name);
  if (cached) return readLexicon(cached);
  const { compileLexicon } = await import("../mapper/lexicon/compile-lexicon.js");
  const total = store.sources.reduce((sum, { summary }) => sum + summary.terms, 0);
  function* terms(): Generator<Term> {
    let count = 0;
    for (const term of store.terms()) {
      if (count++ % TERMS_PER_REPORT === 0) onProgress?.(count / total);
      yield term;
    }
  }
  const lexicon = compileLexicon({ terms });
  cache.keep(name, (path) => writeLexicon(lexicon, path));
  return lexicon;
}
