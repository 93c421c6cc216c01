import { existsSync } from "node:fs";
import { join } from "node:path";

export const corpusPath = (folder: string): string => join(folder, "corpus.sqlite");

export const isCorpus = (folder: string): boolean => existsSync(corpusPath(folder));
