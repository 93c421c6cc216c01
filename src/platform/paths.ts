import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The path of a file that ships with Chartsift: a vocabulary table, prompt or protocol. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

export const packageVersion = (): string => JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;

/** Where downloads, and whatever can be rebuilt from them, are kept between runs. No note text goes there. */
export function userCachePath(...parts: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "chartsift", ...parts);
}
