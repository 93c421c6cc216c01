// Lists where the starter vocabulary's drug tables disagree with MeSH, RxNorm and DrugBank, for a person to judge.
// Usage, after `npm run build`: node scripts/measure/check-vocabulary.mjs MESH_FOLDER RXNORM_RRF_FOLDER DRUGBANK_CSV_GZ
// MESH_FOLDER holds terms.tsv.gz, tree-numbers.tsv.gz and pharmacological-actions.tsv; the RRF files are gzipped.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { starterTables } from "../../dist/indexing/open-ontology.js";
import { readDataTable, splitCell } from "../../dist/platform/tables/read-data-table.js";

const [meshFolder, rxnormFolder, drugbankFile] = process.argv.slice(2);
if (!drugbankFile) {
  console.error("Usage: node scripts/measure/check-vocabulary.mjs MESH_FOLDER RXNORM_RRF_FOLDER DRUGBANK_CSV_GZ");
  process.exit(2);
}

const keyOf = (term) => term.toLowerCase().replace(/s\b|[^a-z0-9]/g, "");
const readRows = (path, options) => parse(gunzipSync(readFileSync(path)), options);
const TSV = { delimiter: "\t", quote: false, columns: true };
const RRF = { delimiter: "|", quote: false };

/** Gathers `[key, value]` pairs, and gives the function that looks up a key's values. */
function lookUp(pairs) {
  const values = new Map();
  for (const [key, value] of pairs) values.set(key, (values.get(key) ?? new Set()).add(value));
  return (key) => [...(values.get(key) ?? [])];
}

/** A reference gives, for a term, the names of the substances that it stands for. */
function reference(pairs) {
  const find = lookUp(pairs.map(([term, name]) => [keyOf(term), name]));
  return (term) => find(keyOf(term));
}

function readRxnorm() {
  const atoms = readRows(join(rxnormFolder, "RXNCONSO.RRF.gz"), RRF);
  const names = new Map(atoms.map((atom) => [atom[0], atom[14]]));
  const ingredients = new Set(atoms.filter((atom) => atom[12] === "IN").map((atom) => atom[0]));
  const brands = readRows(join(rxnormFolder, "RXNREL.RRF.gz"), RRF)
    .filter((link) => link[7] === "tradename_of" && ingredients.has(link[0]))
    .map((link) => [names.get(link[4]), names.get(link[0])]);
  return reference([...[...ingredients].map((id) => [names.get(id), names.get(id)]), ...brands]);
}

const mesh = reference(
  readRows(join(meshFolder, "terms.tsv.gz"), TSV).map((row) => [row.TermName, row.DescriptorName]),
);
const rxnorm = readRxnorm();
const drugbank = reference(
  readRows(drugbankFile, { columns: true }).flatMap(({ "Common name": name, Synonyms }) =>
    [name, ...splitCell(Synonyms)].map((term) => [term, name]),
  ),
);
const references = Object.entries({ MeSH: mesh, RxNorm: rxnorm, DrugBank: drugbank });

const drugs = starterTables()
  .filter((path) => basename(dirname(path)) === "drug")
  .flatMap(readDataTable);
const byName = new Map(drugs.map((drug) => [drug.name, drug]));
const medicines = drugs.filter(({ type }) => type === "ingredient" || type === "combination");
const namesOf = ({ name, synonyms }) => [name, ...splitCell(synonyms)];
const lineageOf = (drug) => [drug, ...splitCell(drug.parents).flatMap((name) => lineageOf(byName.get(name)))];

/** Each check is a description where it failed, and undefined where it passed. */
function report(title, checks) {
  const failed = checks.filter(Boolean);
  console.log(`${title}: ${checks.length - failed.length} of ${checks.length}`);
  for (const failure of failed) console.log(`  ${failure}`);
}

function checkSpelling(drug) {
  if (!references.some(([, find]) => namesOf(drug).some((name) => find(name).length > 0))) return drug.name;
}

/** `terms` must stand for the drug or its ingredients, in each reference that knows both. */
function checkTerms(drug, terms, ownNames) {
  const parts = lineageOf(drug)
    .slice(1)
    .filter(({ type }) => type !== "class");
  return references.flatMap(([source, find]) => {
    const expected = [...ownNames, ...parts.flatMap(namesOf)].flatMap(find);
    const known = expected.length > 0 ? terms.filter((term) => find(term).length > 0) : [];
    return known.map((term) => {
      // RxNorm names all of a brand's ingredients, where the others give alternative meanings.
      const agrees = find(term)[find === rxnorm ? "every" : "some"]((name) => expected.includes(name));
      return agrees ? undefined : `${term} (${drug.name}) is ${find(term).join(" + ")} in ${source}`;
    });
  });
}

const trees = readRows(join(meshFolder, "tree-numbers.tsv.gz"), TSV);
const treesOf = lookUp(trees.map((row) => [row.DescriptorName, row.TreeNumber]));
const actions = readDataTable(join(meshFolder, "pharmacological-actions.tsv"));
const actionsOf = reference(actions.map((row) => [row.DescriptorName, row.PharmActionName]));

/** A drug must have each of its classes that MeSH knows as an action, or lie under it in the tree. */
function checkClasses(drug) {
  const headings = [drug.name, ...mesh(drug.name)];
  const ownActions = headings.flatMap(actionsOf);
  if (ownActions.length === 0) return [];
  const places = [...headings, ...ownActions].flatMap(treesOf);
  return [...new Set(lineageOf(drug))].flatMap((parent) => {
    const roots = parent.type === "class" ? namesOf(parent).flatMap(mesh).flatMap(treesOf) : [];
    if (!roots.some((root) => root.startsWith("D"))) return [];
    const isMember = places.some((place) => roots.some((root) => place.startsWith(root)));
    return isMember ? undefined : `${drug.name} as ${parent.name}; MeSH has ${[...new Set(ownActions)].join("; ")}`;
  });
}

const ingredients = medicines.filter(({ type }) => type === "ingredient");
report("Ingredients that a reference spells the same", ingredients.map(checkSpelling));
report(
  "Brand look-ups that give the same ingredients",
  medicines.flatMap((drug) => checkTerms(drug, splitCell(drug.brands), namesOf(drug))),
);
report(
  "Synonym look-ups that give the same ingredients",
  medicines.flatMap((drug) => checkTerms(drug, splitCell(drug.synonyms), [drug.name])),
);
report("Class memberships that MeSH shares", ingredients.flatMap(checkClasses));
