import { basename } from "node:path";
import { placeInFile, RefusedError, UnreadableError } from "../../platform/errors.js";
import { plainName } from "../../platform/tables/find-header.js";
import { readHeaders } from "../../platform/tables/read-table.js";
import { hashOfId } from "../cell-value.js";
import { dateBounds } from "../dates/read-note-date.js";
import { listAt, patientIdIn, textAt } from "../formats/fhir-resources.js";
import type { Demographics, InputFailure, RowPlace } from "../note.js";
import { patientColumnsOf, USUAL_COLUMNS } from "../note-columns.js";
import type { SourceOptions } from "../note-options.js";
import type { OptOut } from "../read-opt-out.js";
import { readRows, untilUnreadable } from "../rows/read-rows.js";
import { type Person, personTable, readSex } from "./person-table.js";
import { type PatientItem, readResourceItems, readTableItems } from "./read-patient-items.js";
import { mayHold, type SurveyedFile } from "./survey-file.js";

function fhirPerson(resource: Record<string, unknown>, place: RowPlace): Person[] {
  if (resource.resourceType !== "Patient") return [];
  const [born, died] = [textAt(resource, "birthDate"), textAt(resource, "deceasedDateTime")];
  const [birth, death] = [dateBounds(born ?? ""), dateBounds(died ?? "")];
  const birthSex = listAt(resource, "extension").find((extension) => textAt(extension, "url")?.endsWith("birthsex"));
  const otherIds = [
    ...listAt(resource, "identifier").map((identifier) => textAt(identifier, "value")),
    ...listAt(resource, "link").map((link) => patientIdIn(textAt(link, "other", "reference"))),
  ];
  const isFaulty = (born && !birth) || (died && !death);
  return [
    {
      birth: birth && { ...place, ...birth },
      // A criterion may mean either of the two, so where they differ it is left to the notes.
      sex: readSex(place, textAt(resource, "gender"), textAt(birthSex, "valueCode")),
      death: death || resource.deceasedBoolean === true ? { ...place, ...death } : undefined,
      otherIds: otherIds.filter((id) => id !== undefined),
      fault: isFaulty ? { ...place, reason: "birthDate or deceasedDateTime is no FHIR date" } : undefined,
    },
  ];
}

export const isNamedForPeople = (path: string): boolean =>
  /^(?:patients?|persons?|demographics?)\b/i.test(basename(path));

/** The names to try for another table's patient column. The notes' own comes first, so that both use the same kind of id. */
export function patientColumns(surveyed: readonly SurveyedFile[], { patientColumn }: SourceOptions): string[] {
  const inNotes = surveyed.flatMap(({ noteHeaders }) =>
    noteHeaders.flatMap(({ names, positions }) => names[positions.patient ?? -1] ?? []),
  );
  const others = surveyed.flatMap(({ noteHeaders }) => noteHeaders.flatMap(({ names }) => names.map(plainName)));
  // A column that the notes have too, and are not grouped by, holds ids of another kind.
  const usual = USUAL_COLUMNS.patient.filter((name) => !others.includes(plainName(name)));
  return [...new Set([...(patientColumn ? [patientColumn] : []), ...inNotes, ...usual])];
}

async function hasRows(...reading: Parameters<typeof readRows<string>>): Promise<boolean> {
  for await (const _ of untilUnreadable(readRows(...reading))) return true;
  return false;
}

/** The files that say something of birth, sex, death or record numbers, each with its reader. */
export async function findPeople(surveyed: readonly SurveyedFile[], options: SourceOptions) {
  const sources = new Map<SurveyedFile, (options: SourceOptions) => AsyncIterable<PatientItem<Person>>>();
  const names = patientColumns(surveyed, options);
  for (const entry of surveyed) {
    const { path, format } = entry.file;
    if (mayHold(entry, "Patient")) sources.set(entry, (given) => readResourceItems(path, fhirPerson, given));
    if (entry.resourceType || (format !== "table" && format !== "json lines")) continue;
    const isOfPeople = isNamedForPeople(path);
    const table = personTable(patientColumnsOf(entry.file, isOfPeople ? [...names, "id"] : names), {
      wantsOtherIds: Boolean(options.optOut ?? options.onOtherIds),
      isOfPeople,
    });
    const hasColumns =
      format === "table" ? (await readHeaders(path, table)).some(table.accepts) : await hasRows(entry.file, table);
    if (hasColumns) sources.set(entry, (given) => readTableItems(entry.file, table, given));
  }
  return sources;
}

const valueIn = ({ file, line, ...value }: NonNullable<Demographics[keyof Demographics]>) => JSON.stringify(value);

/** Everyone's demographics. A patient whose other id is in `optOut` is added to it, before any note is read. */
export async function readPeople(
  sources: Awaited<ReturnType<typeof findPeople>>,
  options: SourceOptions,
  optOut?: OptOut,
): Promise<Map<string, Demographics>> {
  const people = new Map<string, Demographics>();
  const disputed = new Set<string>();
  const failures: InputFailure[] = [];

  function take(patient: string, person: Person): void {
    const { otherIds, fault, death } = person;
    for (const id of otherIds) if (id !== patient && optOut?.has(id)) optOut.link(hashOfId(patient), id);
    options.onOtherIds?.(patient, otherIds);
    if (fault) failures.push({ ...fault, patient });
    if (!person.birth && !person.sex && !death) return;
    const known = people.get(patient) ?? {};
    people.set(patient, known);
    for (const field of ["birth", "sex"] as const) {
      const value = person[field];
      if (!value || disputed.has(`${field} ${patient}`)) continue;
      if (!known[field]) Object.assign(known, { [field]: value });
      else if (valueIn(known[field]) !== valueIn(value)) {
        disputed.add(`${field} ${patient}`);
        delete known[field];
      }
    }
    // Of two dates, the later sets fewer patients aside.
    if (death && (!known.death || (death.latest ?? "") > (known.death.latest ?? ""))) known.death = death;
  }

  for (const [{ file, noteHeaders }, read] of sources) {
    // A file that is read for notes too has its faults reported then.
    const isReadAgain = noteHeaders.length > 0 || file.format === "json lines";
    const onFailure = (failure: InputFailure): void => {
      if (optOut && noteHeaders.length === 0 && isNamedForPeople(file.path)) {
        const place = placeInFile(failure.file, failure.line);
        throw new RefusedError(`${place}: ${failure.reason}. It may be a patient who opted out, so mend it first`);
      }
      if (!isReadAgain) failures.push(failure);
    };
    try {
      for await (const { patient, item } of read({ ...options, onFailure, hasOptedOut: () => false }))
        take(patient, item);
    } catch (error) {
      if (!(error instanceof UnreadableError) || !isReadAgain) throw error;
      onFailure(error);
    }
  }
  for (const patient of people.keys()) if (optOut?.has(patient)) people.delete(patient);
  if (disputed.size > 0)
    options.onWarning?.(`births or sexes on which rows disagree, and which are not used: ${disputed.size}`);
  for (const failure of failures) options.onFailure(failure);
  return people;
}
