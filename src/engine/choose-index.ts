import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DEFAULT_INDEX, readLoadedSources, STARTER } from "../indexing/manifest.js";
import { type Index, openIndex } from "../indexing/open-index.js";
import { RefusedError } from "../platform/errors.js";
import { isCorpus } from "./corpus/corpus-path.js";
import { earlierManifest } from "./manifest.js";

interface Clues {
  index?: string;
  corpus?: string;
  protocol?: string;
  out?: string;
  onWarning?: (message: string) => void;
}

function sourcesIn(folder: string): string[] | undefined {
  try {
    return existsSync(join(folder, "sources")) ? readLoadedSources(folder)?.map(({ name }) => name) : undefined;
  } catch {
    // Some other program's folder may be called "index" too.
    return undefined;
  }
}

/** Where ./index would be, had the command been run beside `path` or one folder up. */
const indexesNear = (path: string) => ["", ".."].map((up) => resolve(dirname(path), up, DEFAULT_INDEX));

/**
 * The index to open where none is named. That is ./index, but a command that is run from another folder must not fall back
 * on the starter vocabulary unnoticed: it finds the index of its corpus, protocol or earlier results, or is refused.
 */
export async function chooseIndex({ index, corpus, protocol, out, onWarning }: Clues): Promise<string | undefined> {
  if (index !== undefined) return index;
  const here = sourcesIn(DEFAULT_INDEX);
  const use = (folder: string, reason: string) => {
    if (folder !== resolve(DEFAULT_INDEX)) onWarning?.(`using the index in ${folder}, ${reason}`);
    return folder;
  };
  const find = (folders: string[], wanted: readonly string[]) =>
    folders.find((folder) => wanted.every((name) => sourcesIn(folder)?.includes(name)));
  const refusal = (what: string, wanted: readonly string[]) =>
    new RefusedError(
      `${what} made with ${wanted.join(", ")}, and that index is not here. Name it with \`index\`, or give \`index\` ${STARTER} to do without.`,
    );

  let isOldCorpus = false;
  if (corpus !== undefined && isCorpus(corpus)) {
    const madeWith = (await import("./corpus/open-corpus.js")).readMadeWith(corpus);
    const { folder, sources = [] } = madeWith ?? {};
    isOldCorpus = !madeWith;
    if (!sources.every((name) => here?.includes(name))) {
      const found = folder && sourcesIn(folder) ? folder : find(indexesNear(corpus), sources);
      if (!found) throw refusal(`The corpus in ${corpus} was`, sources);
      return use(found, "with which the corpus was made");
    }
  }
  if (here) return undefined;
  // Release 0.2.0 did not record a corpus's sources.
  const nearCorpus =
    isOldCorpus && corpus ? indexesNear(corpus).find((folder) => sourcesIn(folder)?.length) : undefined;
  if (nearCorpus) return use(nearCorpus, "which is beside the corpus");
  const isOwnProtocol = protocol !== undefined && statSync(protocol, { throwIfNoEntry: false })?.isFile();
  const beside = isOwnProtocol ? indexesNear(protocol).find((folder) => sourcesIn(folder)?.length) : undefined;
  if (beside) return use(beside, "which is beside the protocol");
  const earlier = (out === undefined ? undefined : earlierManifest(out)?.index?.sources)?.map(({ name }) => name) ?? [];
  if (out === undefined || earlier.length === 0) return undefined;
  const found = find(indexesNear(out), earlier);
  if (!found) throw refusal(`The results in ${out} were`, earlier);
  return use(found, "as the last run into this folder did");
}

/** Gives `use` the index that the options call for, and closes it afterwards. `input` may name a corpus. */
export async function withChosenIndex<Result>(
  input: readonly unknown[],
  options: Clues & { rules?: string },
  use: (index: Index) => Promise<Result>,
): Promise<Result> {
  const corpus = options.corpus ?? input.filter((each) => typeof each === "string").find(isCorpus);
  const index = await openIndex(await chooseIndex({ ...options, corpus }), { rules: options.rules });
  try {
    return await use(index);
  } finally {
    index.close();
  }
}
