import { cellValue, idFault, idValue } from "../cell-value.js";
import { DATE_FAULTS, DateColumn } from "../dates/read-note-date.js";
import type { NoteFile } from "../list-note-files.js";
import type { NoteColumn } from "../note-columns.js";
import type { SourcedNote, SourceOptions } from "../note-source.js";
import { isWithdrawn } from "../withdrawn.js";

/** A row of any table-like format. With a `fault`, `values` holds only what can still be trusted. */
export interface NoteRow {
  line: number;
  values: Partial<Record<NoteColumn, string>>;
  fault?: string;
  lacksPatientColumn?: boolean;
  /** The ids of the notes whose place it takes. */
  replaces?: string[];
}

const SUPERSEDED = /^\s*(?:super[sc]eded|replaced|obsolete)\b/i;

function isSuperseded(values: NoteRow["values"]): boolean {
  return Object.entries(values).some(([column, value = ""]) => column.endsWith("status") && SUPERSEDED.test(value));
}

/** Makes notes of rows. `readRows` is called a second time if later rows must settle the order of day and month. */
export async function* rowNotes(
  readRows: () => AsyncIterable<NoteRow>,
  file: NoteFile,
  options: SourceOptions,
): AsyncGenerator<SourcedNote> {
  const dates = new DateColumn(options.dateOrder);
  const folder = options.patientFolders ? file.folder : undefined;
  let count = 0;
  let withdrawn = 0;
  for await (const { line, values, fault, replaces = [], lacksPatientColumn } of readRows()) {
    count++;
    const writtenId = idValue(values.id);
    const writtenPatient = lacksPatientColumn ? folder : idValue(values.patient);
    const writtenDate = cellValue(values.date);
    const id = writtenId ?? `${file.name}-${count}`;
    const patient = writtenPatient ?? id;
    if (options.hasOptedOut(patient)) continue;
    const place = { file: file.path, line };
    const date = writtenDate && !fault ? await dates.settle(writtenDate, place, readRows) : undefined;
    if (isWithdrawn(values)) {
      withdrawn++;
      const whose = writtenPatient ?? (file.format === "fhir" ? undefined : patient);
      const scope = file.format === "fhir" ? undefined : file.path;
      options.onWithdrawal?.({ id: writtenId, patient: whose, date, text: values.text, file: scope });
      continue;
    }
    for (const replaced of replaces) options.onWithdrawal?.({ id: replaced, patient });
    const reason =
      fault ?? idFault(patient) ?? idFault(id) ?? (writtenDate && !date ? DATE_FAULTS.unreadable : undefined);
    if (reason) {
      const isKnown = !idFault(patient) && (!fault || writtenPatient || values.patient === "");
      options.onFailure({ file: file.path, line, patient: isKnown ? patient : undefined, reason });
    } else {
      const note = { id, patient, date, text: values.text ?? "", ...(isSuperseded(values) && { superseded: true }) };
      yield { note, file, line, isOwnPatient: !writtenPatient, hasDayFirstDate: dates.isDayFirst };
    }
  }
  if (withdrawn > 0) options.onWarning?.(`${file.path}: notes dropped as deleted or entered in error: ${withdrawn}`);
}
