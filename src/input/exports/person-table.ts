import type { Header } from "../../platform/tables/find-header.js";
import { isYes } from "../cell-value.js";
import { dateBounds } from "../dates/read-note-date.js";
import type { DateBounds, Demographics, RowPlace } from "../note.js";
import { list, USUAL_COLUMNS } from "../note-columns.js";
import { type PatientRow, type PatientTable, RowFault } from "../rows/read-rows.js";
import { statusNames } from "../withdrawn.js";

/** What one row says of a patient. A `fault` names what could not be read, and leaves the rest of the row standing. */
export interface Person extends Demographics {
  /** Record numbers and the like, by which an opt-out list may know the patient. */
  otherIds: string[];
  fault?: RowPlace & { reason: string };
}

const SEXES = new Map<string, "female" | "male">([
  ...["f", "female", "woman", "8532"].map((word) => [word, "female"] as const),
  ...["m", "male", "man", "8507"].map((word) => [word, "male"] as const),
]);

/** The numbers are OMOP's concepts. Codes such as 1 and 2 differ between hospitals, and are not read. */
export function readSex(place: RowPlace, ...words: (string | undefined)[]): Demographics["sex"] {
  const [value, other] = new Set(words.flatMap((word) => SEXES.get(word?.toLowerCase() ?? "") ?? []));
  return value && !other ? { ...place, value } : undefined;
}

const OTHER_IDS = [...USUAL_COLUMNS.patient, "person_source_value"];

export const BIRTH_COLUMNS = list("birth_date, date_of_birth, dob, birth_datetime, birth_dttm");

const COLUMNS = {
  birth: BIRTH_COLUMNS,
  birthYear: list("year_of_birth, birth_year, yob"),
  birthMonth: ["month_of_birth"],
  birthDay: ["day_of_birth"],
  anchorAge: ["anchor_age"],
  anchorYear: ["anchor_year"],
  sex: list("sex, gender, gender_concept_id, patient_sex, legal_sex, gender_source_value"),
  birthSex: list("birth_sex, sex_at_birth, sex_assigned_at_birth"),
  death: list(
    "death_date, date_of_death, dod, deceased_date, death_datetime, deathtime, death_dttm, death_dt, deceased_datetime",
  ),
  hasDied:
    list(`deceased, is_deceased, dead, is_dead, died, expire_flag, hospital_expire_flag, deceased_yn, deceased_flag, deceased_ind,
    death_yn, death_flag, death_ind`),
  // These are read by their words alone, since 1 is "dead" in one system and "alive" in the next.
  vitalStatus: ["vital", "living", "life", "pat_living"].flatMap(statusNames),
  patientStatus: ["pat", "patient", "pt"].flatMap(statusNames),
  disposition: list("discharge_disposition, disch_disp, disch_disp_c_name, discharge_location, discharge_status"),
  omopDeath: ["death_type_concept_id"],
  mimicThree: ["dod_ssn"],
};

const STATUS_COLUMNS = ["hasDied", "vitalStatus", "patientStatus", "status"];
// "Deceased", "2 - Deceased" or "Expired in medical facility", but not "Deceased donor".
const DEAD = /^(?:\d+\W+)?(?:patient )?(?:dead|deceased|died|expired)\b(?!.*(?:donor|\?))/i;

// Databases write these where they have no date.
const PLACEHOLDER =
  /^(?:\d\d?[-/.]\d\d?[-/.])?(?:0000|0001|1753|9999)(?:\b|\d{4}$)|^(?:1899-12-3|1900-01-01|0?1\/0?1\/1900)/;
const SHORT_YEAR = /^\w{1,2}[-/. ]\w{1,9}[-/. ]\d\d(?:\s|$)/;
const OLDEST = 120;
// MIMIC hides ages over 89: version IV calls them 91, and version III puts the birth 300 years before admission.
const [MIMIC_OLDEST, MIMIC_SHIFT, MIMIC_FIRST_BIRTH] = [89, 300, "1920"];

const years = (first: number, last: number): DateBounds => ({ earliest: `${first}-01-01`, latest: `${last}-12-31` });

function readDate({ values, date }: PatientRow<string>, column: string): DateBounds | undefined {
  const written = values[column];
  if (written === undefined || PLACEHOLDER.test(written)) return undefined;
  return dateBounds(written) ?? dateBounds(date(column) ?? "");
}

function readBirth(row: PatientRow<string>): DateBounds | undefined {
  const { birth, birthYear, birthMonth, birthDay, anchorAge, anchorYear } = row.values;
  // OMOP fills in birth_datetime where it knows only the year.
  if (birthYear && birthYear !== "0") {
    const parts = [birthYear.replace(/^(\d)[,.\s]/, "$1"), birthMonth, birthDay];
    const known = [...parts, ""].findIndex((part) => !Number(part));
    const bounds = dateBounds(parts.slice(0, known).join("-"));
    if (bounds) return bounds;
    throw new RowFault("the year, month and day are no date");
  }
  if (Number.isInteger(Number(anchorYear) - Number(anchorAge))) {
    const [year, age] = [Number(anchorYear), Number(anchorAge)];
    return age > MIMIC_OLDEST ? years(year - OLDEST, year - MIMIC_OLDEST) : years(year - age, year - age);
  }
  const bounds = readDate(row, "birth");
  if (!bounds) return undefined;
  const year = Number(bounds.earliest.slice(0, 4));
  if ("mimicThree" in row.values && bounds.latest < MIMIC_FIRST_BIRTH) {
    return years(year + MIMIC_SHIFT - OLDEST, year + MIMIC_SHIFT - MIMIC_OLDEST);
  }
  // Born in "24" is an infant or a centenarian.
  const mayBeOlder = SHORT_YEAR.test(birth ?? "") && year - 100 > new Date().getFullYear() - OLDEST;
  return mayBeOlder ? { ...bounds, earliest: `${year - 100}-01-01` } : bounds;
}

function read(row: PatientRow<string>): Person[] {
  const { values, place } = row;
  const person: Person = {
    sex: readSex(place, values.sex, values.birthSex),
    otherIds: OTHER_IDS.flatMap((name) => values[`id ${name}`] ?? []),
  };
  try {
    const death = readDate(row, "death");
    const says = (words: RegExp) => STATUS_COLUMNS.some((column) => words.test(values[column] ?? ""));
    // A visit's "Expired" may have been a slip, which the patient's own status then shows.
    const hasDied =
      isYes(values.hasDied) ||
      says(DEAD) ||
      (DEAD.test(values.disposition ?? "") && !says(/^(?:\d+\W+)?(?:alive|living)\s*$/i));
    if (death || hasDied || "omopDeath" in values) person.death = { ...place, ...death };
    const birth = readBirth(row);
    if (birth) person.birth = { ...place, ...birth };
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
    person.fault = { ...place, reason: `birth or death: ${error.message}` };
  }
  return [person];
}

/** OMOP's PERSON and DEATH, MIMIC's patients, or a hospital's own table with a birth, sex or death column. */
export function personTable(
  patient: readonly string[],
  { wantsOtherIds, isOfPeople }: Record<"wantsOtherIds" | "isOfPeople", boolean>,
) {
  const otherIds = wantsOtherIds ? Object.fromEntries(OTHER_IDS.map((name) => [`id ${name}`, [name]])) : {};
  // In any other table, a status of "Expired" is an order's.
  const status = isOfPeople ? ["status"] : [];
  const table: PatientTable<Person> = {
    columns: { ...COLUMNS, ...otherIds, status, patient },
    required: ["patient"],
    read,
  };
  const accepts = ({ positions }: Header<string>) => Object.values(positions).some((at) => at !== positions.patient);
  return { ...table, accepts };
}
