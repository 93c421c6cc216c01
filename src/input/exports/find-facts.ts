import { UnreadableError } from "../../platform/errors.js";
import type { HeaderOptions } from "../../platform/tables/find-header.js";
import { readHeaders, readTable } from "../../platform/tables/read-table.js";
import { cellValue, present, rangeOf } from "../cell-value.js";
import { readResources, textAt, valueAt } from "../formats/fhir-resources.js";
import type { NoteFile } from "../list-note-files.js";
import type { Fact, FactKind, RowPlace } from "../note.js";
import { patientColumnsOf } from "../note-columns.js";
import type { SourceOptions } from "../note-options.js";
import { type PatientRow, type PatientTable, untilUnreadable } from "../rows/read-rows.js";
import { FHIR_FACT_TYPES, fhirFacts, type Naming, namingOf } from "./fhir-facts.js";
import { PLAIN_TABLES } from "./plain-tables.js";
import { type PatientItem, readResourceItems, readTableItems } from "./read-patient-items.js";
import { mayHold, type SurveyedFile } from "./survey-file.js";

/** The prefix of each table's columns, and the stem of its date's. */
const TABLES: [FactKind, string, string][] = [
  ["result", "measurement", "measurement"],
  ["condition", "condition", "condition_start"],
  ["medication", "drug", "drug_exposure_start"],
  ["procedure", "procedure", "procedure"],
];

/** The columns that hold a concept id. */
const CONCEPT_COLUMNS = ["concept", "sourceConcept", "valueConcept", "unitConcept"] as const;

/** These change what a value says, so they must be read with no CONCEPT table too. */
const OPERATORS: Record<string, string> = { 4171754: "<=", 4171755: ">=", 4171756: "<", 4172704: ">" };

/** `concepts` holds what the export's own CONCEPT table says of the ids in use. */
function omopTables(concepts: ReadonlyMap<string, Naming>): PatientTable<Fact>[] {
  const nameOf = (id = "0") => (id === "0" ? undefined : concepts.get(id)?.names[0]);

  function read(kind: FactKind, { values, place, date }: PatientRow<string>): Fact {
    const ids = present(values.concept, values.sourceConcept).filter((id) => id !== "0");
    const fact: Fact = {
      ...place,
      kind,
      codes: present(...ids.flatMap((id) => [...(concepts.get(id)?.codes ?? []), `OMOP|${id}`]), values.source),
      names: present(...ids.map(nameOf), values.name, values.source),
      date: date("date"),
    };
    if (kind === "medication") return { ...fact, end: date("end"), status: values.stopReason ? "ended" : undefined };
    if (kind === "procedure")
      return { ...fact, onset: fact.date ? { earliest: fact.date, latest: fact.date } : undefined };
    if (kind === "condition") return fact;
    const ucum = concepts.get(values.unitConcept ?? "")?.codes.find((code) => code.startsWith("UCUM|"));
    const bound = OPERATORS[values.operator ?? ""] ?? /^[<>]=?/.exec(values.sourceValue ?? "")?.[0] ?? "";
    return {
      ...fact,
      value: values.number === undefined ? (nameOf(values.valueConcept) ?? values.sourceValue) : bound + values.number,
      // A standard unit means that the number has been converted to it.
      unit: ucum?.slice("UCUM|".length) ?? values.unit,
      range: rangeOf(values.low, values.high),
    };
  }

  return TABLES.map(([kind, prefix, stem]) => ({
    columns: {
      concept: [`${prefix}_concept_id`],
      sourceConcept: [`${prefix}_source_concept_id`],
      source: [`${prefix}_source_value`],
      name: [`${prefix}_concept_name`, "concept_name"],
      date: [`${stem}_date`, `${stem}_datetime`],
      end: ["drug_exposure_end_date", "drug_exposure_end_datetime"],
      stopReason: ["stop_reason"],
      number: ["value_as_number"],
      operator: ["operator_concept_id"],
      valueConcept: ["value_as_concept_id"],
      sourceValue: ["value_source_value"],
      unit: ["unit_source_value"],
      unitConcept: ["unit_concept_id"],
      low: ["range_low"],
      high: ["range_high"],
    },
    required: ["concept", "date"],
    read: (row) => [read(kind, row)],
  }));
}

const CONCEPT_TABLE = {
  columns: { id: ["concept_id"], name: ["concept_name"], vocabulary: ["vocabulary_id"], code: ["concept_code"] },
  required: ["id", "name"],
} as const;

const rowsOf = <Column extends string>({ path }: NoteFile, options: HeaderOptions<Column>) =>
  untilUnreadable(readTable(path, { ...options, keepBadRows: true }));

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
      const { id, name, vocabulary, code } = values;
      if (used.has(id)) concepts.set(id, { names: [name], codes: code ? [`${vocabulary}|${code}`] : [] });
    }
  }
  return concepts;
}

async function readMedications(files: readonly NoteFile[]): Promise<Map<string, Naming>> {
  const medications = new Map<string, Naming>();
  for (const { path } of files) {
    // A bulk export has a file for each type, and names it so.
    if (/\b(Observation|Condition|Procedure|DocumentReference|Encounter)\b[^\\/]*\.ndjson/.test(path)) continue;
    for await (const { resource } of untilUnreadable(readResources(path))) {
      const id = textAt(resource, "resourceType") === "Medication" && textAt(resource, "id");
      if (id) medications.set(id, namingOf(valueAt(resource, "code")));
    }
  }
  return medications;
}

/** The files that hold results, drugs or diagnoses, each with its reader. */
export async function findFacts(surveyed: readonly SurveyedFile[], patient: readonly string[], options: SourceOptions) {
  // OMOP concepts and FHIR Medications are read first, since rows refer to them by id.
  const files = surveyed.map(({ file }) => file);
  const concepts = await readConcepts(files.filter(({ format }) => format === "table"));
  const medications = await readMedications(files.filter(({ format }) => format === "json lines"));
  const readResource = (resource: unknown, place: RowPlace) => fhirFacts(resource, place, medications);
  const tables = [...omopTables(concepts), ...PLAIN_TABLES];
  const sources = new Map<SurveyedFile, AsyncIterable<PatientItem<Fact>>>();
  for (const entry of surveyed) {
    const { path, format } = entry.file;
    if (FHIR_FACT_TYPES.some((type) => mayHold(entry, type)))
      sources.set(entry, readResourceItems(path, readResource, options));
    for (const { columns, required, read } of format === "table" ? tables : []) {
      const table: PatientTable<Fact> = {
        columns: { ...columns, patient: patientColumnsOf(entry.file, patient) },
        required: [...required, "patient"],
        read,
      };
      if ((await readHeaders(path, table)).length === 0) continue;
      sources.set(entry, readTableItems(entry.file, table, options));
      break;
    }
  }
  return sources;
}

export async function* readFacts(
  sources: Iterable<AsyncIterable<PatientItem<Fact>>>,
  { patients, onFailure }: SourceOptions,
): AsyncGenerator<PatientItem<Fact>> {
  for (const source of sources) {
    try {
      for await (const fact of source) if (patients?.has(fact.patient) !== false) yield fact;
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
      onFailure({ file: error.file, line: error.line, reason: `${error.reason}; the rest of the file is lost` });
    }
  }
}
