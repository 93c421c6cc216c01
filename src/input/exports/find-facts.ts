import { UnreadableError } from "../../platform/errors.js";
import { readHeaders } from "../../platform/tables/read-table.js";
import type { Fact } from "../fact.js";
import { patientColumnsOf } from "../note-columns.js";
import type { SourceOptions } from "../note-source.js";
import type { PatientTable } from "../rows/patient-table.js";
import { openFacts } from "./open-facts.js";
import { type PatientItem, readResourceItems, readTableItems } from "./read-patient-items.js";
import { mayHold, type SurveyedFile } from "./survey-file.js";

/** The files that hold results, drugs or diagnoses, each with its reader. */
export async function findFacts(surveyed: readonly SurveyedFile[], patient: readonly string[], options: SourceOptions) {
  const { types, fhirFacts, tables } = await openFacts(surveyed.map(({ file }) => file));
  const sources = new Map<SurveyedFile, AsyncIterable<PatientItem<Fact>>>();
  for (const entry of surveyed) {
    const { path, format } = entry.file;
    if (types.some((type) => mayHold(entry, type))) sources.set(entry, readResourceItems(path, fhirFacts, options));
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
