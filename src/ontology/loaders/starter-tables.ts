import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../platform/paths.js";
import { GROUPS } from "../concept.js";

/** The starter vocabulary's tables, `GROUP/TOPIC.tsv`, in a fixed order. */
export function starterTables(): string[] {
  return GROUPS.map((group) => packagePath("ontology", group))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)))
    .filter((path) => path.endsWith(".tsv"))
    .sort();
}
