// Writes a zipped synthetic RF2 Snapshot. But for the root and the format's own constants, every id is made up.
// Usage: node scripts/measure/releases/generate-snomed.mjs FOLDER [SCALE]
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { inventName, inventParents, inventSynonym, pick, random, starterConcepts } from "./invent.mjs";
import { openTable, zip } from "./pack.mjs";

const [folder, scale = 1] = process.argv.slice(2);
const count = Math.round(830_000 * scale);
const TAGS = {
  disorder: "disorder",
  finding: "finding",
  procedure: "procedure",
  drug: "substance",
  lab: "observable entity",
};
const ALL_TAGS = [...Object.values(TAGS), "body structure", "organism", "qualifier value"];
const idOf = (concept) => (concept === 0 ? "138875005" : `${1_000_000 + concept}9999999100`);

mkdirSync(folder, { recursive: true });
function open(name, columns, idFor) {
  const table = openTable(join(folder, `${name}_SYNTHETIC_20990101.txt`));
  table.add(`id\teffectiveTime\tactive\tmoduleId\t${columns.replaceAll(" ", "\t")}\r\n`);
  table.write = (isActive, ...cells) => {
    const id = idFor(table.rows - 1);
    table.add(`${id}\t20990101\t${isActive ? 1 : 0}\t900000000000207008\t${cells.join("\t")}\r\n`);
    return id;
  };
  return table;
}
const uuid = (row) => `${(0x10000000 + row * 97).toString(16)}-0000-4000-8000-${100_000_000_000 + row}`;
const concepts = open("sct2_Concept_Snapshot", "definitionStatusId", idOf);
const descriptions = open(
  "sct2_Description_Snapshot-en",
  "conceptId languageCode typeId term caseSignificanceId",
  (row) => `${row + 1}9999999110`,
);
const relationships = open(
  "sct2_Relationship_Snapshot",
  "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
  (row) => `${row + 1}9999999120`,
);
const language = open("der2_cRefset_LanguageSnapshot-en", "refsetId referencedComponentId acceptabilityId", uuid);
const associations = open("der2_cRefset_AssociationSnapshot", "refsetId referencedComponentId targetComponentId", uuid);

// The last quarter is retired, about as in a real edition.
const activeCount = Math.round(count * 0.75);
for (let concept = 0; concept < count; concept++) {
  const isActive = concept < activeCount;
  const id = concepts.write(isActive, "900000000000074008");
  const known = starterConcepts[activeCount - 1 - concept];
  const name = known?.name ?? inventName();
  const terms = [`${name} (${known ? TAGS[known.group] : pick(ALL_TAGS)})`, name];
  while (random() < 0.5) terms.push(inventSynonym(name));
  for (const [at, term] of terms.entries()) {
    const type = at === 0 ? "900000000000003001" : "900000000000013009";
    const description = descriptions.write(at < 2 || random() < 0.8, id, "en", type, term, "900000000000448009");
    for (const refset of ["900000000000509007", "900000000000508004"]) {
      language.write(true, refset, description, at < 2 ? "900000000000548007" : "900000000000549004");
    }
  }
  const relate = (isLive, other, type) =>
    relationships.write(isLive, id, idOf(other), 0, type, "900000000000011006", "900000000000451002");
  for (const parent of inventParents(concept)) relate(isActive, parent, "116680003");
  for (let other = 0; other < 5; other++)
    relate(isActive && other < 2, Math.floor(random() * activeCount), "363698007");
  if (!isActive) associations.write(true, "900000000000526001", id, idOf(concept - activeCount));
}

const tables = [concepts, descriptions, relationships, language, associations];
for (const table of tables) table.close();
const files = tables.flatMap(({ paths }) => paths);
await zip(join(folder, "SnomedCT_Synthetic.zip"), files, (file) => `Synthetic/Snapshot/${basename(file)}`, {
  compress: true,
});
console.log(
  `${count} concepts, ${descriptions.rows} descriptions, ${relationships.rows} relationships, ${language.rows} language rows`,
);
