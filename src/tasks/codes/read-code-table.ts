import type { Note } from "../../input/note.js";
import { list, USUAL_COLUMNS } from "../../input/note-columns.js";
import { readNotes } from "../../input/read-notes.js";
import { readTable } from "../../platform/tables/read-table.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import type { CodedCase } from "./codes-benchmark.js";

const { text, patient, id } = USUAL_COLUMNS;
const COLUMNS = {
  text,
  patient,
  id,
  stay: ["hadm_id"],
  codes: list(
    "codes, code, icd_codes, icd_code, icd10_codes, icd10_code, icd9_codes, icd9_code, labels, label, classes",
  ),
};

/** A class's name may hold commas and spaces, so these part only codes, which each have a digit. */
function splitCodes(cell: string): string[] {
  return cell.split(/[;|\n]|["'],\s*["']/).flatMap((part) => {
    const plain = part.replace(/^[\s["']+/, "").replace(/["'\]\s]*$/, "");
    const pieces = plain.split(/[\s,]+/).filter(Boolean);
    return pieces.every((piece) => /\d/.test(piece)) ? pieces : plain;
  });
}

/** By note id or, as in MIMIC, by stay, whose notes are then joined. */
async function readTexts(path: string, isByStay: boolean): Promise<Map<string, Note>> {
  const notes = new Map<string, Note>();
  if (!isByStay) for await (const note of readNotes([path])) notes.set(note.id, note);
  else {
    for await (const { values } of readTable(path, { columns: COLUMNS, required: ["text", "stay"] })) {
      const stay = values.stay.trim();
      const earlier = notes.get(stay);
      const joined = earlier ? `${earlier.text}\n\n${values.text}` : values.text;
      notes.set(stay, { id: stay, patient: values.patient.trim() || stay, text: joined });
    }
  }
  return notes;
}

/** A table with a row for each note or for each code. With `notes`, the texts come from there. */
export async function readCodeTable(path: string, { notes }: { notes?: string }): Promise<CodedCase[]> {
  const cases = new Map<string, CodedCase>();
  const idsByText = new Map<string, string>();
  let texts: Map<string, Note> | undefined;
  const hint = "A table of codes needs each note's text, or its id and --notes";
  const required = notes ? (["codes"] as const) : (["codes", "text"] as const);
  for await (const { values, line } of readTable(path, { columns: COLUMNS, required, hint })) {
    const stay = notes ? values.stay.trim() : "";
    const key = stay || values.id.trim() || idsByText.get(values.text) || String(line);
    if (notes) texts ??= await readTexts(notes, stay !== "");
    else idsByText.set(values.text, key);
    const note = texts ? texts.get(key) : { id: key, patient: values.patient.trim() || key, text: values.text };
    // Many stays have codes and no note.
    if (!note && stay) continue;
    if (!note) throw new UnreadableError(path, `${notes} has no note with this row's id`, line);
    const coded = cases.get(key) ?? { note, codes: [] };
    if (!coded.note.text.trim()) throw new UnreadableError(path, "the note has no text", line);
    if (note.text && note.text !== coded.note.text) {
      throw new UnreadableError(path, "an earlier row has the same id and another text", line);
    }
    coded.codes.push(...splitCodes(values.codes));
    cases.set(key, coded);
  }
  return [...cases.values()];
}
