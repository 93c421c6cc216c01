// Compiles the starter vocabulary into dist/, so that commands start at once for as long as its tables are unchanged.
import { rmSync } from "node:fs";
import { openLexicon } from "../../dist/indexing/open-index.js";
import { openCache, openStore, PREBUILT_STARTER } from "../../dist/indexing/open-ontology.js";

rmSync(PREBUILT_STARTER, { recursive: true, force: true });
const cache = openCache(PREBUILT_STARTER, { writable: true });
const opened = await openStore(PREBUILT_STARTER, [], cache);
await openLexicon(opened, cache);
for (const reason of Object.keys(opened.manifest.starter.skipped))
  console.error(`Starter vocabulary: skipped ${reason}`);
