import type { Header } from "../../platform/tables/find-header.js";
import { cellValue, idFault, idValue } from "../cell-value.js";
import { DATE_FAULTS, DateColumn } from "../dates/read-note-date.js";
import { readResources, subjectOf } from "../formats/fhir-resources.js";
import type { NoteFile } from "../list-note-files.js";
import type { RowPlace } from "../note.js";
import type { SourceOptions } from "../note-options.js";
import { type PatientTable, RowFault, readRows } from "../rows/read-rows.js";
import { WRAPPED } from "../rows/wrapped-lines.js";

export interface PatientItem<Item> {
  patient: string;
  item: Item;
}

class UnsettledDate {
  constructor(readonly column: string) {}
}

function itemsOf<Item>(read: () => Item[], patient: string | undefined, place: RowPlace, options: SourceOptions) {
  try {
    const items = read();
    if (patient !== undefined) return items.map((item): PatientItem<Item> => ({ patient, item }));
    if (items.length > 0) throw new RowFault("the row does not say whose it is");
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
    options.onFailure({ ...place, patient, reason: error.message });
  }
  return [];
}

/** What `table` reads in each row of a file. Its columns include `patient`. */
export async function* readTableItems<Item>(
  file: NoteFile,
  table: PatientTable<Item> & { accepts?: (header: Header<string>) => boolean },
  options: SourceOptions,
): AsyncGenerator<PatientItem<Item>> {
  const dates = new DateColumn(options.dateOrder);
  const rows = () => readRows(file, table);
  async function* datesIn(column: string) {
    for await (const { values } of rows()) yield { values: { date: values[column] } };
  }
  for await (const { line, values: cells, header, fault, affectedPatients } of rows()) {
    const place = { file: file.path, line };
    if (affectedPatients) {
      // A line that fills no other column is a footnote.
      const isRow = Object.values(cells).some((cell) => cell !== "" && cell !== cells.patient);
      for (const owner of isRow ? affectedPatients : [])
        options.onFailure({ ...place, patient: idValue(owner), reason: WRAPPED });
      continue;
    }
    const values: Partial<Record<string, string>> = {};
    for (const column in header.positions) values[column] = cellValue(cells[column]);
    const patient = idValue(cells.patient);
    if (patient !== undefined && options.hasOptedOut(patient)) continue;
    const reason = fault ?? idFault(patient);
    if (reason) {
      // Cells may have slipped, so only a first one is trusted.
      const isKnown = !idFault(patient) && header.positions.patient === 0;
      options.onFailure({ ...place, patient: isKnown ? patient : undefined, reason });
      continue;
    }
    const date = (column: string) => {
      const reading = values[column] === undefined ? { date: undefined } : dates.read(values[column]);
      if ("date" in reading) return reading.date;
      throw reading.fault === "unreadable" ? new RowFault(DATE_FAULTS.unreadable) : new UnsettledDate(column);
    };
    let items: PatientItem<Item>[] | undefined;
    while (!items) {
      try {
        items = itemsOf(() => table.read({ values, cells, place, date }), patient, place, options);
      } catch (error) {
        if (!(error instanceof UnsettledDate)) throw error;
        await dates.settle(values[error.column] ?? "", place, () => datesIn(error.column));
      }
    }
    yield* items;
  }
}

/** What `read` finds in each resource of a FHIR file. */
export async function* readResourceItems<Item>(
  path: string,
  read: (resource: Record<string, unknown>, place: RowPlace) => Item[],
  options: SourceOptions,
): AsyncGenerator<PatientItem<Item>> {
  for await (const { line, resource, fault } of readResources(path)) {
    const place = { file: path, line };
    const isPatient = resource.resourceType === "Patient" && typeof resource.id === "string";
    const patient = isPatient ? String(resource.id) : subjectOf(resource);
    if (patient !== undefined && options.hasOptedOut(patient)) continue;
    if (fault) options.onFailure({ ...place, patient, reason: fault });
    else yield* itemsOf(() => read(resource, place), patient, place, options);
  }
}
