import { basename } from "node:path";
import { present, rangeOf } from "../cell-value.js";
import type { Fact, FactKind, FactStatus } from "../note.js";
import { list } from "../note-columns.js";
import type { PatientRow, PatientTable } from "../rows/read-rows.js";
import { isWithdrawn, readStatus, statusColumns, WITHDRAWAL_COLUMNS } from "../withdrawn.js";

/** A column named for a kind of fact gives both the name and the kind. */
const NAMED_KINDS: Record<FactKind, string[]> = {
  allergy: list("allergen, allergy, allergen_name"),
  result: list(
    "component_name, component, test_name, test, lab_name, lab, lab_test, analyte, observation, measurement",
  ),
  medication: list("medication, medication_name, drug, drug_name, med_name"),
  procedure: list("procedure, procedure_name"),
  condition: list("diagnosis, diagnosis_name, dx_name, condition, condition_name, problem"),
};
const KIND_WORDS: Record<FactKind, RegExp> = {
  allergy: /allerg/i,
  result: /\blab|result|observ|vital|measur/i,
  medication: /\bmeds?\b|medicat|drug|prescri/i,
  procedure: /procedur|surger/i,
  condition: /condition|diagnos|problem/i,
};
const KINDS = Object.keys(NAMED_KINDS) as FactKind[];

const OWN_STATUSES = statusColumns(
  "clinical result order problem dx diagnosis condition medication med allergy procedure proc lab observation record",
);

const COLUMNS = {
  ...NAMED_KINDS,
  name: list("name, description, display, label, concept_name, long_title, concept, item"),
  code: list(
    "code, concept_code, loinc, loinc_code, icd10, icd10_code, icd_code, dx_code, diagnosis_code, rxnorm, rxcui, snomed, snomed_code, cpt",
  ),
  system: list("system, code_system, vocabulary, vocabulary_id"),
  kind: list("kind, type, domain, category"),
  status: ["status", ...Object.values(OWN_STATUSES).flat()],
  ...OWN_STATUSES,
  ...statusColumns("verification"),
  ...WITHDRAWAL_COLUMNS,
  date: list(`date, result_date, collection_date, collected, specimen_date, lab_date, test_date, observation_date, effective_date, charttime,
    datetime, timestamp, start_date, start, starttime, order_date, recorded_date, noted_date, diagnosis_date, procedure_date, onset_date`),
  onset: list("onset_date, onset"),
  end: list("end_date, stop_date, stop, end, stoptime, resolved_date"),
  value: list("value, result_value, ord_value, lab_value, valuenum, result"),
  unit: list("unit, units, uom, valueuom, result_unit, reference_unit"),
  specimen: list("specimen, specimen_type, fluid"),
  range: list("range, reference_range, ref_range, normal_range, reference"),
  low: list("range_low, ref_low, reference_low, ref_range_lower, normal_low, low, lln"),
  high: list("range_high, ref_high, reference_high, ref_range_upper, normal_high, high, uln"),
};

type Column = keyof typeof COLUMNS | "patient";

const DOSE_UNIT = /^(mg|mcg|g|meq|units?|tab(let)?s?)$/i;
const YES_OR_NO = /^(yes|y|true|no|n|false)$/i;

const kindsIn = (text: string) => KINDS.filter((kind) => KIND_WORDS[kind].test(text));

let lastFile = { path: "", kinds: [] as FactKind[], isFamily: false };

/** What a file's name says of its rows. */
function hintsOf(path: string) {
  if (path === lastFile.path) return lastFile;
  const name = basename(path).replace(/[_\d]/g, " ");
  lastFile = { path, kinds: kindsIn(name), isFamily: /family/i.test(name) };
  return lastFile;
}

function kindOf({ values, place }: PatientRow<Column>, named: FactKind | undefined): FactKind | undefined {
  const { kinds } = hintsOf(place.file);
  // A table of allergies may have a column "drug", or a category "medication".
  if (kinds[0] === "allergy" && (kinds.length === 1 || !values.kind)) return "allergy";
  const stated = (values.kind ? kindsIn(values.kind)[0] : undefined) ?? named;
  if (stated) return stated;
  if (kinds.length === 1 && kinds[0] !== "result") return kinds[0];
  const { value, unit = "" } = values;
  return value === undefined || DOSE_UNIT.test(unit) || YES_OR_NO.test(value) ? undefined : "result";
}

/** ICD-9's codes look like numbers. Its "428.0" is not 428, and every diagnosis has three digits before the point. */
function codeOf({ values, cells }: PatientRow<Column>, kind: FactKind | undefined): string | undefined {
  if (!values.code || !/icd.?9/i.test(values.system ?? "")) return values.code;
  const code = cells.code.trim();
  return kind === "condition" ? code.replace(/^\d\d?(?=\.|$)/, (digits) => digits.padStart(3, "0")) : code;
}

/** An "active" problem may also be "refuted" or "deleted", in another column. */
function statusOf({ values }: PatientRow<string>, kind: FactKind | undefined): FactStatus | undefined {
  if (isWithdrawn(values)) return "void";
  if (kind !== "result" && /^(no|n|false|0|negative|absent)$/i.test(values.value ?? "")) return "refuted";
  const stated = Object.keys(OWN_STATUSES).map((column) => readStatus(values[column], kind));
  const verified = readStatus(values["verification status"], kind);
  if (stated.includes("refuted")) return "refuted";
  return verified && verified !== "active" ? verified : readStatus(values.status, kind);
}

function read(row: PatientRow<Column>): Fact[] {
  const { values, place, date } = row;
  const named = KINDS.find((kind) => values[kind]);
  const kind = kindOf(row, named);
  const isFamily = hintsOf(place.file).isFamily || /family/i.test(values.kind ?? "");
  const specimen = /blood|serum|plasma/i.test(values.specimen ?? "") ? undefined : values.specimen;
  const qualifier = isFamily ? "family history of" : specimen;
  const code = codeOf(row, kind);
  const names = present(named && values[named], values.name, code);
  // A footnote, or a row of units below the header.
  if (names.length === 0 && (values.patient === undefined || values.value === undefined)) return [];
  const day = date("date");
  const onset = date("onset") ?? (kind === "procedure" ? day : undefined);
  const fact: Fact = {
    file: place.file,
    line: place.line,
    kind,
    // A code does not say whose condition, or which specimen.
    codes: code && !qualifier ? [present(values.system, code).join("|")] : [],
    names: qualifier ? names.map((name) => `${qualifier} ${name}`) : names,
    status: statusOf(row, kind),
    date: day,
    onset: onset ? { earliest: onset, latest: onset } : undefined,
    end: date("end"),
    value: values.value,
    unit: values.unit,
    range: values.range ?? rangeOf(values.low, values.high),
  };
  return [fact];
}

const REQUIRED: Column[][] = [
  ...KINDS.map((kind) => [kind]),
  ["code"],
  ["name", "date"],
  ["name", "value"],
  ["name", "kind"],
  ["name", "status"],
];

/** A hospital's own table. A bare column "name" may hold the patients' names, so it needs a companion. */
export const PLAIN_TABLES: PatientTable<Fact>[] = REQUIRED.map((required) => ({ columns: COLUMNS, required, read }));
