import { createRequire } from "node:module";
import type { parse } from "csv-parse/sync";

/** The synchronous CSV parser, loaded on first use so that commands which read no table start sooner. */
export const csvParser = (): typeof parse => createRequire(import.meta.url)("csv-parse/sync").parse;
