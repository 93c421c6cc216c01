import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The path of a file that ships with Chartsift: a vocabulary table, prompt or protocol. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

export const packageVersion = (): string => JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
