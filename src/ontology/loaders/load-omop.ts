import { OMOP_STANDARD } from "../concept.js";
import type { ReleaseFile } from "../files/release-file.js";
import { memoizeField, scanNamedRows } from "../files/rows.js";
import { idFor, prefixFor } from "../parse-code.js";
import type { EntryTerm } from "../store/entry.js";
import { ABSENT, type SourceWriter } from "../store/source-writer.js";
import {
  createSourceFilter,
  groupFor,
  keepsLanguage,
  type Loader,
  type LoadFilters,
  onlyFile,
  requiredFile,
} from "./loader.js";

const ENGLISH = "4180186";
// Rows read left to right, so under each of these the first concept is the child.
const IS_A = ["Is a", "Maps to"];
const PRODUCT_OF = ["Tradename of", "Brand name of", "Form of", "RxNorm has ing", "Consists of", "Contains"];
const SUCCEEDED_BY = ["Concept replaced by", "Maps to"];

interface Concepts {
  rows: Map<number, number>;
  retired: Map<number, { code: string; successors: Set<string> }>;
}

export const loadOmop: Loader = async (files, writer, filters) => {
  // CPT4's concepts come in a table of their own, nameless until a licensed tool has merged them into CONCEPT.
  const tables = files.filter(({ path }) => !/CONCEPT_CPT4\.\w+$/i.test(path));
  const synonyms = await readSynonyms(onlyFile(tables, "CONCEPT_SYNONYM table"), writer, filters);
  const concepts = await readConcepts(requiredFile(tables, "CONCEPT table"), synonyms, writer, filters);
  const relationships = onlyFile(tables, "CONCEPT_RELATIONSHIP table");
  const ancestors = onlyFile(tables, "CONCEPT_ANCESTOR table");
  if (relationships) await readRelationships(relationships, concepts, writer);
  if (ancestors) await readAncestors(ancestors, concepts, writer);
  if (!relationships && !ancestors) writer.warn("There is no CONCEPT_RELATIONSHIP, so no concept has descendants.");
  for (const [id, { code, successors }] of concepts.retired) {
    for (const retired of [`OMOP:${id}`, code]) writer.retire(retired, [...successors]);
  }
  return { name: "OMOP" };
};

/** By concept, a line each. */
async function readSynonyms(file: ReleaseFile | undefined, writer: SourceWriter, filters: LoadFilters) {
  const synonyms = new Map<number, string>();
  if (!file) return synonyms;
  // Only English is known by its id here, so asking for any other language keeps them all.
  const keepsOthers = filters.languages?.some((language) => !keepsLanguage({}, language));
  const keepsEnglish = keepsLanguage(filters, "en");
  await scanNamedRows(file, (column) => {
    const [id, name, language] = ["concept_id", "concept_synonym_name", "language_concept_id"].map(column);
    return (row) => {
      if (!(row.is(language, ENGLISH) ? keepsEnglish : keepsOthers)) return writer.skip("names in other languages");
      synonyms.set(row.number(id), `${synonyms.get(row.number(id)) ?? ""}${row.text(name)}\n`);
    };
  });
  return synonyms;
}

async function readConcepts(
  file: ReleaseFile,
  synonyms: Map<number, string>,
  writer: SourceWriter,
  filters: LoadFilters,
) {
  const concepts: Concepts = { rows: new Map(), retired: new Map() };
  const sourceFilter = createSourceFilter(filters);
  await scanNamedRows(file, (column, has) => {
    const [idAt, nameAt, codeAt, invalidAt] = ["concept_id", "concept_name", "concept_code", "invalid_reason"].map(
      column,
    );
    const prefixOf = memoizeField(column("vocabulary_id"), (name) => sourceFilter.keeps(name) && prefixFor(name));
    const groupOf = memoizeField(column("domain_id"), (domain) => groupFor("omop", [domain]) ?? "other");
    const typesOf = memoizeField(column("concept_class_id"), (type) => [[type], [type, OMOP_STANDARD]]);
    const standardAt = has("standard_concept") ? column("standard_concept") : undefined;
    return (row) => {
      const prefix = prefixOf(row);
      if (prefix === false) return writer.skip("concepts from other sources");
      const [id, name, code] = [row.number(idAt), row.text(nameAt), idFor(prefix, row.text(codeAt))];
      if (row.is(invalidAt, "U") || row.is(invalidAt, "D")) concepts.retired.set(id, { code, successors: new Set() });
      else if (name === "") writer.skip("concepts without a name");
      else {
        const terms: EntryTerm[] = [{ text: name, kind: "name" }];
        for (const text of synonyms.get(id)?.split("\n") ?? []) terms.push({ text, kind: "synonym" });
        const types = typesOf(row)[Number(standardAt !== undefined && row.is(standardAt, "S"))];
        const entry = { id: `OMOP:${id}`, name, group: groupOf(row), types, codes: [code], terms };
        concepts.rows.set(id, writer.add(entry));
      }
    };
  });
  sourceFilter.check();
  return concepts;
}

function readRelationships(file: ReleaseFile, { rows, retired }: Concepts, writer: SourceWriter): Promise<void> {
  return scanNamedRows(file, (column) => {
    const [firstAt, secondAt, invalidAt] = ["concept_id_1", "concept_id_2", "invalid_reason"].map(column);
    const meaningOf = memoizeField(column("relationship_id"), (label) => {
      const kind = IS_A.includes(label) ? "is-a" : PRODUCT_OF.includes(label) ? "drug" : undefined;
      return { hierarchy: kind && writer.hierarchy("OMOP", kind), succeeds: SUCCEEDED_BY.includes(label) };
    });
    return (row) => {
      const { hierarchy, succeeds } = meaningOf(row);
      if ((hierarchy === undefined && !succeeds) || row.is(invalidAt, "U") || row.is(invalidAt, "D")) return;
      const [first, second] = [row.number(firstAt), row.number(secondAt)];
      if (succeeds && retired.has(first)) retired.get(first)?.successors.add(`OMOP:${second}`);
      else if (hierarchy !== undefined) writer.link(rows.get(first) ?? ABSENT, rows.get(second) ?? ABSENT, hierarchy);
    };
  });
}

/** The table is transitive, so its nearest rows say it all. They add the links from drug classes. */
function readAncestors(file: ReleaseFile, { rows }: Concepts, writer: SourceWriter): Promise<void> {
  const isA = writer.hierarchy("OMOP", "is-a");
  return scanNamedRows(file, (column) => {
    const [parent, child, levels] = ["ancestor_concept_id", "descendant_concept_id", "min_levels_of_separation"].map(
      column,
    );
    return (row) => {
      if (row.number(levels) > 1) return;
      writer.link(rows.get(row.number(child)) ?? ABSENT, rows.get(row.number(parent)) ?? ABSENT, isA);
    };
  });
}
