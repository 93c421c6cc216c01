import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../platform/paths.js";
import { sha256 } from "../platform/sha256.js";

export const hashFile = (path: string): string => sha256(readFileSync(path));

/** A hash of the code and tables under these folders of the package. Unlike a version number, it misses no change. */
export function hashFiles(...folders: string[]): string {
  const hash = createHash("sha256");
  for (const folder of folders) {
    const names = readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" });
    for (const name of names.filter((each) => /\.(js|tsv)$/.test(each)).sort()) {
      hash.update(readFileSync(packagePath(folder, name)));
    }
  }
  return hash.digest("hex");
}
