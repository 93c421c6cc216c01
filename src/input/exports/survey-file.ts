import { basename } from "node:path";
import { UnreadableError } from "../../platform/errors.js";
import type { Header } from "../../platform/tables/find-header.js";
import { readHeaders } from "../../platform/tables/read-table.js";
import { textAt } from "../formats/fhir/fields.js";
import { readResources } from "../formats/fhir/read-resources.js";
import { holdsManyPatients, type NoteFile } from "../list-note-files.js";
import { type NoteColumn, noteTable } from "../note-columns.js";
import type { NoteOptions } from "../note-options.js";
import { findNames } from "./patient-names.js";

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
  try {
    for await (const { line, resource, fault } of readResources(path)) {
      if (fault && line < LINES_TO_TELL) continue;
      const type = textAt(resource, "resourceType");
      // A bulk export names each file for its one type. "Patient-17.ndjson" may be all of one patient's resources.
      const isNamed =
        type !== "Patient" &&
        basename(path)
          .split(/[^A-Za-z]+/)
          .includes(type ?? "");
      return type && (isNamed ? type : "any");
    }
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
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
