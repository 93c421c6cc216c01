import { basename } from "node:path";
import { cached } from "../../platform/collections.js";
import { placeInFile, RefusedError } from "../../platform/errors.js";
import { type Header, plainName } from "../../platform/tables/find-header.js";
import { readHeaders } from "../../platform/tables/read-table.js";
import { idValue, looseId } from "../cell-value.js";
import { readResources, textAt } from "../formats/fhir-resources.js";
import { holdsManyPatients, type NoteFile } from "../list-note-files.js";
import { list, type NoteColumn, noteTable, USUAL_COLUMNS, VAGUE_ID_COLUMNS } from "../note-columns.js";
import type { NoteOptions } from "../note-options.js";
import { readRows, untilUnreadable } from "../rows/read-rows.js";
import { BIRTH_COLUMNS } from "./person-table.js";

export interface SurveyedFile {
  file: NoteFile;
  /** Set for FHIR: the one type of resource in the file, or "any". */
  resourceType?: string;
  /** Those of its sheets, or its only one, that have a column of text. */
  noteHeaders: Header<NoteColumn>[];
}

const LINES_TO_TELL = 10;

export const mayHold = ({ resourceType }: SurveyedFile, type: string): boolean =>
  resourceType === type || resourceType === "any";

async function resourceTypeOf(path: string): Promise<string | undefined> {
  for await (const { line, resource, fault } of untilUnreadable(readResources(path))) {
    if (fault && line < LINES_TO_TELL) continue;
    const type = textAt(resource, "resourceType");
    // A bulk export names each file for its one type. "Patient-17.ndjson" may be all of one patient's resources.
    const words = basename(path).split(/[^A-Za-z]+/);
    const isNamed = type !== "Patient" && words.includes(type ?? "");
    return type && (isNamed ? type : "any");
  }
  return undefined;
}

/** Looks at the start of a table or JSON Lines file. What is wrong with it is left for its reader to report. */
export async function surveyFile(found: NoteFile, options: NoteOptions): Promise<SurveyedFile> {
  const resourceType = found.format === "json lines" ? await resourceTypeOf(found.path) : undefined;
  const mayHaveNames = holdsManyPatients(found) && !resourceType && !found.names && options.patientColumn === undefined;
  const file = mayHaveNames ? { ...found, names: await findNames(found) } : found;
  const noteHeaders = file.format === "table" ? await readHeaders(file.path, noteTable(options, file)) : [];
  return { file, resourceType, noteHeaders };
}

// A column called "Patient" holds an id in one export and a name in the next, and two people may share a name.

const SAMPLE_ROWS = 50;

const COLUMNS = {
  name: ["patient"],
  number: [...USUAL_COLUMNS.patient.filter((name) => name !== "patient"), ...VAGUE_ID_COLUMNS],
  birth: BIRTH_COLUMNS,
  otherNumber: list("chart, chart_id, chart_no, chart_number, record_no, record_number, unit_no, unit_number, ssn"),
};

async function* rowsOf(file: NoteFile) {
  for await (const row of untilUnreadable(readRows(file, { columns: COLUMNS, required: ["name"] })))
    if (!row.fault) yield row;
}

/** Whether a file's `Patient` column holds names, and if so whether a column of ids stands beside it. */
async function findNames(file: NoteFile): Promise<NoteFile["names"]> {
  let [rows, names, numbers] = [0, 0, 0];
  for await (const { values, header } of rowsOf(file)) {
    if (!idValue(values.name)) continue;
    // Made-up people have names such as "Ann123 Lee456".
    if (/^\D+$|\p{L}{2}\d*[\s,^]+\p{L}{2}/u.test(values.name)) names++;
    const isVague = VAGUE_ID_COLUMNS.map(plainName).includes(
      plainName(header.names[header.positions.number ?? -1] ?? ""),
    );
    if (isVague ? /\d{3}/.test(values.number) : idValue(values.number)) numbers++;
    if (++rows === SAMPLE_ROWS) break;
  }
  return names * 2 <= rows ? undefined : numbers > 0 ? "beside ids" : "alone";
}

/** Whether a table knows its patients by their ids alone. */
export async function hasOnlyIds(file: NoteFile): Promise<boolean> {
  if (file.names || file.format !== "table") return false;
  return (await readHeaders(file.path, { columns: COLUMNS, required: ["number"] })).length > 0;
}

/** For files that are joined by name. It refuses them if a name has two dates of birth or two record numbers. */
export async function refuseNamesakes(files: readonly NoteFile[]): Promise<void> {
  const first = new Map<string, { value: string; path: string; line: number }>();
  for (const file of files) {
    const { path } = file;
    for await (const { values, line, header } of rowsOf(file)) {
      if (Object.keys(header.positions).length === 1) break;
      for (const column of ["number", "birth", "otherNumber"] as const) {
        const [name, written] = [idValue(values.name), idValue(values[column])];
        if (!name || !written) continue;
        const heading = header.names[header.positions[column] ?? 0];
        // Two files may spell a date differently, but not its year.
        const shared = column === "birth" ? ["year", /\d{4}/.exec(written)?.[0]] : [column, looseId(written)];
        for (const [scope, value] of [[`${path} ${column}`, plainName(written)], shared]) {
          if (value === undefined) continue;
          const earlier = cached(first, `${scope} ${name}`, () => ({ value, path, line }));
          if (earlier.value === value) continue;
          const places =
            earlier.path === path
              ? `${path}, lines ${earlier.line} and ${line}`
              : `${placeInFile(earlier.path, earlier.line)} and ${placeInFile(path, line)}`;
          throw new RefusedError(
            `${places}: two patients have one name, as their "${heading}" differs. Give every file a column of record numbers, and name it with \`patientColumn\`.`,
          );
        }
      }
    }
  }
}
