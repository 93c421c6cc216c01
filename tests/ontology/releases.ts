// Tiny releases for tests. Every CUI, SNOMED CT id, RXCUI and descriptor id in them is synthetic, but for format constants.
import { buffer } from "node:stream/consumers";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import yazl from "yazl";
import { writeSource } from "../../src/indexing/manage/load-ontology.js";
import { loadStarter } from "../../src/ontology/loaders/load-starter.js";
import { planLoad } from "../../src/ontology/loaders/plan-load.js";
import { hasCheckDigit } from "../../src/ontology/parse-code.js";
import { linkSources } from "../../src/ontology/store/link-sources.js";
import { openSources } from "../../src/ontology/store/source.js";
import { Store } from "../../src/ontology/store/store.js";
import { writeFiles } from "../write-files.js";

const table = (...rows) => rows.map((row) => row.replaceAll(";", "\t")).join("\n");

const STARTER = {
  "starter/disorder/all.tsv": table(
    "name;parents;synonyms;abbreviations",
    "myocardial infarction;;heart attack;MI",
    "mitral insufficiency;;;MI",
    "diabetes mellitus",
    "type 2 diabetes mellitus;diabetes mellitus",
    "prediabetes;;prediabetic state",
    "neoplasm",
    "cancer;neoplasm",
  ),
  "starter/finding/all.tsv": table("name", "gas"),
  "starter/procedure/all.tsv": table(
    "name;parents;synonyms;abbreviations",
    "cholecystectomy;;;CCY",
    "laparoscopic cholecystectomy;cholecystectomy;lap chole",
    "open cholecystectomy;cholecystectomy",
    "hysterectomy",
    "total abdominal hysterectomy;hysterectomy;;TAH",
    "vaginal hysterectomy;hysterectomy",
  ),
  "starter/drug/all.tsv": table(
    "name;type;parents;synonyms;abbreviations;brands",
    "statin;class",
    "ACE inhibitor;class",
    "lisinopril;ingredient;ACE inhibitor",
    "atorvastatin;ingredient;statin;;;Lipitor",
    "alcohol;substance;;ethanol",
    "potassium supplement;ingredient;;potassium",
  ),
  "starter/lab/all.tsv": table("name;parents;synonyms", "creatinine", "serum potassium;;potassium"),
};

/** Loads the files beside a small starter vocabulary. `paths` are those named, by default the folder of them all. */
export async function openReleases(files, { paths = ["in"], ...filters } = {}) {
  const inputs = Object.entries(files).map(([name, content]) => [`in/${name}`, content]);
  const at = writeFiles({ ...STARTER, ...Object.fromEntries(inputs) });
  let count = 0;
  const databases = [new Sqlite(":memory:")];
  onTestFinished(() => {
    for (const database of databases) database.close();
  });
  loadStarter(Object.keys(STARTER).map(at), databases[0]);
  const named = paths.map((path) => at(path === "in" ? path : `in/${path}`));
  for (const planned of named.length > 0 ? await planLoad(named, () => at(`${count++}.zip`)) : []) {
    const { file } = await writeSource(planned, at(`${count++}.sqlite`), filters);
    databases.push(new Sqlite(at(file)));
  }
  const sources = openSources(databases);
  linkSources(sources);
  const store = new Store(sources);
  return {
    store,
    summary: sources.at(-1).summary,
    concept: (id) => store.conceptById(id),
    termsOf: (id) =>
      [...store.terms()].filter(({ row }) => store.conceptAt(row) === store.conceptById(id)).map(({ text }) => text),
    /** The sorted names in the set of one entry, or of a whole definition. */
    set: (entry) =>
      store
        .conceptSet(typeof entry === "string" ? { concepts: [entry] } : entry, at("in"))
        .concepts()
        .map(({ name }) => name)
        .sort(),
  };
}

export function zipOf(files, options = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end({ forceZip64Format: options.forceZip64Format ?? false });
  return buffer(zip.outputStream);
}

export const cui = (number) => `C${9_000_000 + number}`;

export function atom(
  number,
  text,
  { language = "ENG", marks = "P|L1|PF|S1|Y", source = "SYN", type = "PT", code = `X${number}`, suppress = "N" } = {},
) {
  return `${cui(number)}|${language}|${marks}|A1||||${source}|${type}|${code}|${text}|0|${suppress}||\n`;
}

export const typed = (number, type) => `${cui(number)}|${type}|A1|Type|AT1||\n`;

export function relation(first, rel, second, label = "", source = "SYN", suppress = "N") {
  return `${cui(first)}|A1|SCUI|${rel}|${cui(second)}|A2|SCUI|${label}|R1||${source}|${source}|||${suppress}||\n`;
}

/** Both rows that UMLS writes for one link. */
export const isA = (child, parent, source = "SYN") =>
  relation(child, "PAR", parent, "inverse_isa", source) + relation(parent, "CHD", child, "isa", source);

/** Eighteen digits, and so too long for a JavaScript number, with a correct check digit. */
export const sctid = (number) =>
  [..."0123456789"].map((digit) => `${99_000_000 + number}999999910${digit}`).find(hasCheckDigit);

const ROOT = "138875005";

const RF2_COLUMNS = {
  Concept: "definitionStatusId",
  Description: "conceptId languageCode typeId term caseSignificanceId",
  Relationship: "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
  Language: "refsetId referencedComponentId acceptabilityId",
  Association: "refsetId referencedComponentId targetComponentId",
};

export function rf2(kind, rows) {
  const header = `id effectiveTime active moduleId ${RF2_COLUMNS[kind]}`.split(" ");
  return [header, ...rows].map((cells) => `${cells.join("\t")}\r\n`).join("");
}

export const rf2Row = (id, cells, { time = "20200101", active = 1 } = {}) => [id, time, active, "1", ...cells];
export const conceptRow = (id, state) => rf2Row(id, ["2"], state);
export const nameRow = (id, concept, term, state) =>
  rf2Row(id, [concept, "en", "900000000000003001", term, "3"], state);
export const synonymRow = (id, concept, term, state, language = "en") =>
  rf2Row(id, [concept, language, "900000000000013009", term, "3"], state);
export const linkRow = (id, child, parent, state, type = "116680003", kind = "900000000000011006") =>
  rf2Row(id, [child, parent, 0, type, kind, "4"], state);

/** An edition from `[number, full name, ...parents]`, with more rows for any of its files. */
export function snomed(concepts, more = {}, folder = "Edition/Snapshot") {
  const rows = {
    Concept: [conceptRow(ROOT), ...concepts.map(([number]) => conceptRow(sctid(number)))],
    Description: concepts.map(([number, name]) => nameRow(`${number}11`, sctid(number), name)),
    Relationship: concepts.flatMap(([number, , ...parents]) =>
      parents.map((parent) => linkRow(`${number}0${parent}12`, sctid(number), sctid(parent))),
    ),
  };
  const type = folder.split("/").at(-1);
  return Object.fromEntries(
    Object.keys(RF2_COLUMNS).map((kind) => [
      `${folder}/sct2_${kind}_${type}_INT_20200101.txt`,
      rf2(kind, [...(rows[kind] ?? []), ...(more[kind] ?? [])]),
    ]),
  );
}

export const descriptorId = (number) => `D${999_000 + number}`;

const reference = (id) =>
  `<DescriptorReferredTo><DescriptorUI>${id}</DescriptorUI><DescriptorName><String>Elsewhere</String></DescriptorName></DescriptorReferredTo>`;
const meshConcept = (isPreferred, terms, tag = "NON") =>
  `<Concept PreferredConceptYN = "${isPreferred}"><TermList>${terms.map((term) => `<Term LexicalTag="${tag}"><String>${term}</String></Term>`).join("")}</TermList></Concept>`;

export function descriptor(number, name, trees, { synonyms = [], narrower = [], brands = [], actions = [] } = {}) {
  return `<DescriptorRecord><DescriptorUI>${descriptorId(number)}</DescriptorUI><DescriptorName><String>${name}</String></DescriptorName>
<PharmacologicalActionList>${actions.map((action) => `<PharmacologicalAction>${reference(descriptorId(action))}</PharmacologicalAction>`).join("")}</PharmacologicalActionList>
<TreeNumberList>${trees.map((tree) => `<TreeNumber>${tree}</TreeNumber>`).join("")}</TreeNumberList>
<ConceptList>${meshConcept("Y", [name, ...synonyms])}${meshConcept("N", narrower)}${meshConcept("N", brands, "TRD")}</ConceptList></DescriptorRecord>\n`;
}

export const mesh = (...records) => ({
  "desc2099.xml": `<?xml version="1.0"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">\n<DescriptorRecordSet LanguageCode = "eng">\n${records.join("")}</DescriptorRecordSet>\n`,
});

export const supplement = (id, name, heading, action) =>
  `<SupplementalRecordSet><SupplementalRecord SCRClass="1"><SupplementalRecordUI>${id}</SupplementalRecordUI><SupplementalRecordName><String>${name}</String></SupplementalRecordName>
<HeadingMappedToList><HeadingMappedTo>${reference(`*${descriptorId(heading)}`)}</HeadingMappedTo></HeadingMappedToList>
<PharmacologicalActionList><PharmacologicalAction>${reference(descriptorId(action))}</PharmacologicalAction></PharmacologicalActionList></SupplementalRecord></SupplementalRecordSet>`;
