import { resolve } from "node:path";
import { STARTER } from "../indexing/manifest.js";
import { type Index, type IndexOptions, openIndex } from "../indexing/open-index.js";
import { RefusedError } from "../platform/errors.js";
import { sha256 } from "../platform/sha256.js";
import { hashFile } from "./describe-run.js";
import { hashFiles } from "./hash-files.js";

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

export async function reopenIndex({ folder, stamp, ...options }: IndexSetup): Promise<Index> {
  const index = await openIndex(folder, options);
  if (tagStamp(index, options.rules) === stamp) return index;
  index.close();
  throw new RefusedError(
    "A worker has another index, other rules or another Node release than the run began with. Make them the same, and run again.",
  );
}
