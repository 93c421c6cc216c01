import type { Index } from "../indexing/open-index.js";
import { sha256 } from "../platform/sha256.js";
import { hashFile } from "./describe-run.js";
import { hashFiles } from "./hash-files.js";

/** The same wherever a note gets the same tags: it covers the index, the user's rules, and the mapper's code and tables. */
export function tagStamp({ manifest }: Index, rules: string | undefined): string {
  const code = hashFiles("dist/text", "dist/ontology", "dist/mapper", "ontology/rules");
  const node = process.versions.node.split(".")[0];
  const parts = [manifest.fingerprint, rules && hashFile(rules), code, node];
  return sha256(parts.join()).slice(0, 16);
}
