import { createMapper, type Mapper, type MapperOptions } from "../mapper/create-mapper.js";
import type { Lexicon } from "../mapper/lexicon/lexicon.js";
import { LEXICON_VERSION, readLexicon, writeLexicon } from "../mapper/lexicon/lexicon.js";
import type { Term } from "../ontology/ontology.js";
import type { Store } from "../ontology/store/store.js";
import type { IndexManifest } from "./manifest.js";
import { type Cache, type OpenStore, openLoaded, openOntology } from "./open-ontology.js";

export interface Index {
  /** Absolute. It need not exist when the starter vocabulary serves alone. */
  folder: string;
  ontology: Store;
  lexicon: Lexicon;
  mapper: Mapper;
  manifest: IndexManifest;
  close(): void;
}

export interface IndexOptions extends Pick<MapperOptions, "rules" | "groups"> {
  /** For a worker thread: the lexicon of the same index as the main thread opened it. Its memory is shared. */
  lexicon?: Lexicon;
}

/** Opens the index in `folder`. With none named, that is ./index, or the starter vocabulary if nothing is built there. */
export async function openIndex(folder?: string, options: IndexOptions = {}): Promise<Index> {
  return withMapper(await openOntology(folder), options);
}

/** The starter vocabulary alone, whatever is built in ./index. */
export async function openStarter(): Promise<Index> {
  return withMapper(await openLoaded(process.cwd()), {});
}

async function withMapper(opened: Awaited<ReturnType<typeof openLoaded>>, options: IndexOptions): Promise<Index> {
  const { store: ontology, manifest } = opened;
  let isAnnounced = manifest.sources.length === 0;
  const announce = () => {
    if (!isAnnounced)
      console.error("chartsift: the starter vocabulary or the mapper has changed; recompiling the index.");
    isAnnounced = true;
  };
  const lexicon = options.lexicon ?? (await openLexicon(opened, opened.cache, announce));
  opened.cache.prune();
  const mapper = createMapper({ ...options, ontology, lexicon });
  return { folder: opened.folder, ontology, lexicon, mapper, manifest, close: () => ontology.close() };
}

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
