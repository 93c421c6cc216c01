import { resolve } from "node:path";
import { STARTER } from "../indexing/manifest.js";
import { type Index, type IndexOptions, openIndex } from "../indexing/open-index.js";
import { RefusedError } from "../platform/errors.js";
import { sha256 } from "../platform/sha256.js";
import { hashFile, hashFiles } from "./manifest.js";

/** The same wherever a note gets the same tags: it covers the index, the user's rules, and the mapper's code and tables. */
function tagStamp({ manifest }: Index, rules: string | undefined): string {
  const code = hashFiles("dist/text", "dist/ontology", "dist/mapper", "ontology/rules");
  const node = process.versions.node.split(".")[0];
  const parts = [manifest.fingerprint, rules && hashFile(rules), code, node];
  return sha256(parts.join()).slice(0, 16);
}

/** What another thread or machine needs to open the same index. */
export interface IndexSetup extends IndexOptions {
  folder: string;
  stamp: string;
}

export function indexSetup(index: Index, { rules, groups }: IndexOptions): IndexSetup {
  const folder = index.manifest.sources.length > 0 ? index.folder : STARTER;
  return {
    folder,
    rules: rules && resolve(rules),
    groups,
    lexicon: index.lexicon,
    // Small input starts no thread, and need not wait for the hash.
    get stamp() {
      return tagStamp(index, rules);
    },
  };
}

async function reopenIndex({ folder, stamp, ...options }: IndexSetup): Promise<Index> {
  const index = await openIndex(folder, options);
  if (tagStamp(index, options.rules) === stamp) return index;
  index.close();
  throw new RefusedError(
    "A worker has another index, other rules or another Node release than the run began with. Make them the same, and run again.",
  );
}

export interface WorkerSetup {
  /** A module whose `openWork(index, settings)` gives the function from a batch to its result, by its path in dist/. */
  module: string;
  index: IndexSetup;
  settings?: object;
}

/** The one program of every thread, here or on a queue's worker. */
export const WORKER_PROGRAM = new URL("./open-worker.js", import.meta.url);

export async function prepare({ module, index, settings }: WorkerSetup) {
  // A queue's setup comes from another machine, and must not lead out of Chartsift's own code.
  const isOwn = /^(engine|tasks)(\/[a-z-]+)+\.js$/.test(module);
  const { openWork } = isOwn ? await import(new URL(`../${module}`, import.meta.url).href) : { openWork: undefined };
  if (!openWork) throw new RefusedError("This is no job of Chartsift's.");
  return openWork(await reopenIndex(index), settings);
}
