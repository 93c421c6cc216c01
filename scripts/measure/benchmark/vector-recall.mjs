// Recall and latency of the HNSW index against exact search, on real embeddings.
// Usage: node scripts/measure/benchmark/vector-recall.mjs INDEX [QUERIES.txt]
// INDEX has a release loaded, and is embedded first if need be. The queries are the release's synonyms that were not
// embedded and, where given, the lines of a file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { idsInSplit } from "../../../dist/evaluation/split.js";
import { embedOntology } from "../../../dist/indexing/manage/semantic-search.js";
import { openOntology } from "../../../dist/indexing/open-ontology.js";
import { openVectors } from "../../../dist/indexing/open-vectors.js";

const DEPTH = 30;
const QUERIES = 300;

const [index, queryFile] = process.argv.slice(2);
if (!index) throw new Error("Usage: node scripts/measure/benchmark/vector-recall.mjs INDEX [QUERIES.txt]");

const started = performance.now();
const built = await embedOntology({ index });
const seconds = ((performance.now() - started) / 1000).toFixed(1);
console.log(`${built.entries} terms, ${built.embedded} embedded now by ${built.model}, in ${seconds} s`);

const { folder, store, manifest } = await openOntology(index);
const vectors = await openVectors({ folder, ontology: store, manifest }, {});
const stored = new Sqlite(join(built.folder, "vectors.sqlite"), { readonly: true })
  .prepare("SELECT text, vector FROM vectors WHERE label IN (SELECT label FROM entries)")
  .all()
  .map(({ text, vector }) => ({ text, vector: new Float32Array(new Uint8Array(vector).buffer) }));

function exactNearest(query) {
  const scores = new Float32Array(stored.length);
  for (const [row, { vector }] of stored.entries()) {
    let sum = 0;
    for (let at = 0; at < query.length; at++) sum += query[at] * vector[at];
    scores[row] = sum;
  }
  const least = scores.toSorted().at(-DEPTH);
  return new Set(stored.filter((_, row) => scores[row] >= least).map(({ text }) => text));
}

async function measure(name, texts) {
  const queries = [...idsInSplit(texts, "all")].slice(0, QUERIES);
  const embeddingStart = performance.now();
  const embedded = await vectors.embed(queries);
  const embedding = (performance.now() - embeddingStart) / queries.length;
  const times = [];
  const results = embedded.map((query) => {
    const start = performance.now();
    const nearest = vectors.nearest(query, DEPTH);
    times.push(performance.now() - start);
    return new Set(nearest.map(({ text }) => text));
  });
  let hits = 0;
  for (const [at, query] of embedded.entries()) {
    for (const text of exactNearest(query)) if (results[at].has(text)) hits++;
  }
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(times.length * share)].toFixed(2);
  console.log(
    `${queries.length} ${name}: recall@${DEPTH} ${(hits / DEPTH / queries.length).toFixed(4)}; search with its SQLite rows ${at(0.5)} ms (median), ${at(0.95)} ms (95%); embedding ${embedding.toFixed(1)} ms a query`,
  );
}

await vectors.embed(["warm-up"]);
const known = new Set(stored.map(({ text }) => text.toLowerCase()));
const unseen = Array.from(store.terms(), ({ text }) => text).filter((text) => !known.has(text.toLowerCase()));
await measure("unseen synonyms", unseen);
if (queryFile) await measure("lines", readFileSync(queryFile, "utf8").split("\n").filter(Boolean));
