// Writes a synthetic release in the layout of the full UMLS download. Its CUIs, sources and codes are all made up.
// Usage: node scripts/measure/releases/generate-umls.mjs FOLDER [SCALE] [--names-only]
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { inventName, inventParents, inventSynonym, pick, random, starterConcepts } from "./invent.mjs";
import { openTable, zip } from "./pack.mjs";

const [folder, scale = 1, namesOnly] = process.argv.slice(2);
const count = Math.round(3_400_000 * scale);
const TYPES = { disorder: "T047", finding: "T184", procedure: "T061", drug: "T121", lab: "T059" };
const ALL_TYPES = [...Object.values(TYPES), "T109", "T023", "T204", "T028", "T170"];
const SOURCES = Array.from({ length: 40 }, (_, at) => `SYNTHETIC${at}`);
const cuiOf = (concept) => `C${5_000_000 + concept}`;

mkdirSync(folder, { recursive: true });
const open = (name) => openTable(join(folder, `${name}.RRF`), namesOnly ? undefined : 1e9 * scale);
const tables = Object.fromEntries(["MRCONSO", "MRSTY", "MRREL", "MRCUI"].map((name) => [name, open(name)]));

function addNames(concept, name) {
  // Five on average, of which three fifths are English, as in the real release.
  const atoms = 1 + Math.floor(random() ** 3 * 17.9);
  for (let at = 0; at < atoms; at++) {
    const [atom, source] = [10_000_000 + tables.MRCONSO.rows, SOURCES[(concept + (at >> 1)) % SOURCES.length]];
    const language = at === 0 || random() < 0.53 ? "ENG" : pick(["SPA", "FRE", "GER"]);
    const text = at === 0 ? name : `${inventSynonym(name)}${language === "ENG" ? "" : " é"}`;
    const [marks, suppress] = [at === 0 ? `P|L${atom}|PF` : `S|L${atom}|VO`, at > 0 && random() < 0.1 ? "O" : "N"];
    tables.MRCONSO.add(
      `${cuiOf(concept)}|${language}|${marks}|S${atom}|Y|A${atom}||X${concept}||${source}|${at ? "SY" : "PT"}|X${concept}|${text}|0|${suppress}|256|\n`,
    );
  }
}

function addRelation(first, second, [rel, rela, inverseRel, inverseRela], source) {
  const add = (one, other, kind, label) =>
    tables.MRREL.add(
      `${cuiOf(one)}|A${10_000_000 + one}|SCUI|${kind}|${cuiOf(other)}|A${10_000_000 + other}|SCUI|${label}|R${100_000_000 + tables.MRREL.rows}||${source}|${source}|||N||\n`,
    );
  add(first, second, rel, rela);
  add(second, first, inverseRel, inverseRela);
}

for (let concept = 0; concept < count; concept++) {
  // Starter concepts recur among the leaves, so that attaching them is part of the load.
  const known = starterConcepts[count - 1 - concept];
  addNames(concept, known?.name ?? inventName());
  if (namesOnly) continue;
  const types = known ? [TYPES[known.group]] : random() < 0.1 ? [pick(ALL_TYPES), "T116"] : [pick(ALL_TYPES)];
  for (const type of types) tables.MRSTY.add(`${cuiOf(concept)}|${type}|A1.2|Synthetic Type|AT${concept}|256|\n`);
  const parents = inventParents(concept);
  for (const parent of parents) addRelation(concept, parent, ["PAR", "inverse_isa", "CHD", "isa"], SOURCES[0]);
  if (concept > 0 && random() < 0.55) addRelation(concept, parents[0], ["PAR", "", "CHD", ""], pick(SOURCES));
  for (let other = 0; other < 7; other++) {
    addRelation(concept, Math.floor(random() * count), ["RO", "has_site", "RO", "site_of"], pick(SOURCES));
  }
  if (random() < 0.6) tables.MRCUI.add(`C${1_000_000 + concept}|2020AA|SY|||${cuiOf(concept)}|Y|\n`);
}

if (namesOnly) tables.MRCONSO.close();
else {
  const listing = openTable(join(folder, "MRFILES.RRF"));
  for (const [name, table] of Object.entries(tables)) {
    table.close();
    listing.add(`${name}.RRF|Synthetic|CUI|1|${table.rows}|${table.bytes}|\n`);
  }
  listing.close();
  const inner = [1, 2].map((number) => join(folder, `2099aa-${number}-meta.nlm`));
  const inMeta = (file) => `2099AA/META/${basename(file)}`;
  const small = [tables.MRCONSO, tables.MRSTY, tables.MRCUI, listing].flatMap(({ paths }) => paths);
  await zip(inner[0], small, inMeta, { compress: false });
  await zip(inner[1], tables.MRREL.paths, inMeta, { compress: false });
  await zip(join(folder, "umls-2099AA-full.zip"), inner, (file) => `2099AA-full/${basename(file)}`, {
    compress: false,
  });
}
console.log(`${count} concepts, ${tables.MRCONSO.rows} MRCONSO rows, ${tables.MRREL.rows} MRREL rows`);
