import type { HeaderOptions } from "../../platform/tables/find-header.js";
import { readTable } from "../../platform/tables/read-table.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import { cellValue } from "../cell-value.js";
import { textAt, valueAt } from "../formats/fhir/fields.js";
import { readResources } from "../formats/fhir/read-resources.js";
import type { NoteFile } from "../list-note-files.js";
import type { RowPlace } from "../note.js";
import { FHIR_FACT_TYPES, fhirFacts, type Naming, namingOf } from "./fhir-facts.js";
import { CONCEPT_COLUMNS, omopTables } from "./omop-tables.js";
import { PLAIN_TABLES } from "./plain-tables.js";

const CONCEPT_TABLE = {
  columns: { id: ["concept_id"], name: ["concept_name"], vocabulary: ["vocabulary_id"], code: ["concept_code"] },
  required: ["id", "name"],
} as const;

/** Faults are left to the reading of the facts themselves, which can say whose they are. */
async function* readable<Row>(rows: AsyncIterable<Row>): AsyncGenerator<Row> {
  try {
    yield* rows;
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
  }
}

const rowsOf = <Column extends string>({ path }: NoteFile, options: HeaderOptions<Column>) =>
  readable(readTable(path, { ...options, keepBadRows: true }));

/** A CONCEPT table may have millions of rows, so only those in use are kept. */
async function readConcepts(files: readonly NoteFile[]): Promise<Map<string, Naming>> {
  const concepts = new Map<string, Naming>();
  const vocabularies = files.filter(({ path }) => /(?:^|[\\/._-])concept\.[a-z.]+$/i.test(path));
  if (vocabularies.length === 0) return concepts;
  const used = new Set<string | undefined>();
  for (const file of files) {
    for (const table of omopTables(concepts)) {
      for await (const { values } of rowsOf(file, table))
        for (const column of CONCEPT_COLUMNS) used.add(cellValue(values[column]));
    }
  }
  for (const file of vocabularies) {
    for await (const { values } of rowsOf(file, CONCEPT_TABLE)) {
      if (used.has(values.id))
        concepts.set(values.id, {
          names: [values.name],
          codes: values.code ? [`${values.vocabulary}|${values.code}`] : [],
        });
    }
  }
  return concepts;
}

async function readMedications(files: readonly NoteFile[]): Promise<Map<string, Naming>> {
  const medications = new Map<string, Naming>();
  for (const { path } of files) {
    // A bulk export has a file for each type, and names it so.
    if (/\b(Observation|Condition|Procedure|DocumentReference|Encounter)\b[^\\/]*\.ndjson/.test(path)) continue;
    for await (const { resource } of readable(readResources(path))) {
      const id = textAt(resource, "resourceType") === "Medication" && textAt(resource, "id");
      if (id) medications.set(id, namingOf(valueAt(resource, "code")));
    }
  }
  return medications;
}

/** The readers of facts for an export, which first look up the names that its rows only point to. */
export async function openFacts(files: readonly NoteFile[]) {
  const concepts = await readConcepts(files.filter(({ format }) => format === "table"));
  const medications = await readMedications(files.filter(({ format }) => format === "json lines"));
  return {
    types: FHIR_FACT_TYPES,
    fhirFacts: (resource: unknown, place: RowPlace) => fhirFacts(resource, place, medications),
    /** In the order in which to try them. */
    tables: [...omopTables(concepts), ...PLAIN_TABLES],
  };
}
