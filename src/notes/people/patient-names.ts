import { plainName } from "../../io/match-columns.js";
import { RefusedError } from "../../io/refused-error.js";
import { UnreadableError } from "../../io/unreadable-error.js";
import { idValue } from "../cell-value.js";
import type { NoteFile } from "../list-note-files.js";
import { list, USUAL_COLUMNS } from "../note-columns.js";
import { readRows } from "../read-rows.js";
import { BIRTH_COLUMNS } from "./person-table.js";

// A column called "Patient" holds an id in one export and a name in the next, and two people may share a name.

const SAMPLE_ROWS = 50;

const COLUMNS = {
  name: ["patient"],
  number: USUAL_COLUMNS.patient.filter((name) => name !== "patient"),
  birth: BIRTH_COLUMNS,
  otherNumber: list("chart, chart_id, chart_no, chart_number, record_no, record_number, unit_no, unit_number, ssn"),
};

async function* rowsOf(file: NoteFile) {
  try {
    for await (const row of readRows(file, { columns: COLUMNS, required: ["name"] })) if (!row.fault) yield row;
  } catch (error) {
    // The file's own reader says what is wrong with it.
    if (!(error instanceof UnreadableError)) throw error;
  }
}

/** Whether a file's `Patient` column holds names, and if so whether a column of ids stands beside it. */
export async function findNames(file: NoteFile): Promise<NoteFile["names"]> {
  let [rows, names, numbers] = [0, 0, 0];
  for await (const { values } of rowsOf(file)) {
    if (!idValue(values.name)) continue;
    // Made-up people have names such as "Ann123 Lee456".
    if (/^\D+$|\p{L}{2}\d*[\s,^]+\p{L}{2}/u.test(values.name)) names++;
    if (idValue(values.number)) numbers++;
    if (++rows === SAMPLE_ROWS) break;
  }
  return names * 2 <= rows ? undefined : numbers > 0 ? "beside ids" : "alone";
}

/** For files that are joined by name. It refuses them if a name has two dates of birth or two record numbers. */
export async function refuseNamesakes(files: readonly NoteFile[]): Promise<void> {
  for (const file of files) {
    const first = new Map<string, { value: string; line: number }>();
    for await (const { values, line, header } of rowsOf(file)) {
      if (Object.keys(header.positions).length === 1) break;
      for (const column of ["number", "birth", "otherNumber"] as const) {
        const [name, written] = [idValue(values.name), idValue(values[column])];
        if (!name || !written) continue;
        const [key, value] = [`${column} ${name}`, plainName(written)];
        const earlier = first.get(key) ?? { value, line };
        first.set(key, earlier);
        if (earlier.value === value) continue;
        throw new RefusedError(
          `${file.path}, lines ${earlier.line} and ${line}: two patients have one name, as their "${header.names[header.positions[column] ?? 0]}" differs. Give every file a column of record numbers, and name it with --patient-column.`,
        );
      }
    }
  }
}
