import { type Fact, type FactKind, present, rangeOf } from "../fact.js";
import type { PatientRow, PatientTable } from "../rows/patient-table.js";
import type { Naming } from "./fhir-facts.js";

/** The prefix of each table's columns, and the stem of its date's. */
const TABLES: [FactKind, string, string][] = [
  ["result", "measurement", "measurement"],
  ["condition", "condition", "condition_start"],
  ["medication", "drug", "drug_exposure_start"],
  ["procedure", "procedure", "procedure"],
];

/** The columns that hold a concept id. */
export const CONCEPT_COLUMNS = ["concept", "sourceConcept", "valueConcept", "unitConcept"] as const;

/** These change what a value says, so they must be read with no CONCEPT table too. */
const OPERATORS: Record<string, string> = { 4171754: "<=", 4171755: ">=", 4171756: "<", 4172704: ">" };

/** `concepts` holds what the export's own CONCEPT table says of the ids in use. */
export function omopTables(concepts: ReadonlyMap<string, Naming>): PatientTable<Fact>[] {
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
    const bound = OPERATORS[values.operator ?? ""] ?? /^[<>]=?/.exec(values.sourceValue ?? "")?.[0] ?? "";
    return {
      ...fact,
      value: values.number === undefined ? (nameOf(values.valueConcept) ?? values.sourceValue) : bound + values.number,
      // A standard unit means that the number has been converted to it.
      unit:
        concepts
          .get(values.unitConcept ?? "")
          ?.codes.find((code) => code.startsWith("UCUM|"))
          ?.slice("UCUM|".length) ?? values.unit,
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
