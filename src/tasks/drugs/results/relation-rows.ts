import type { ResultFiles } from "../../../engine/folder/purge-run.js";
import { noteHash } from "../../../input/note.js";
import { codePointOffsets } from "../../../text/span.js";
import type { ExtractedNote } from "../describe-reading.js";
import type { GradedSpan } from "../relation.js";

export const RELATIONS_FILE = "relations.jsonl";
export const DRUGS_FILE = "drugs.jsonl";
export const FHIR_FILE = "MedicationStatement.ndjson";

export const files: ResultFiles = {
  signs: [DRUGS_FILE, RELATIONS_FILE],
  tables: ["relations.csv", "medications.csv"],
  others: [FHIR_FILE],
};

export type RelationRows = ReturnType<typeof relationRows>;

/** One note's lines of drugs.jsonl and relations.jsonl. Offsets count code points. */
export function relationRows({ note, drugs }: ExtractedNote) {
  const { id, patient, date, text } = note;
  const { toCodePoints } = codePointOffsets(text);
  const hash = drugs.length > 0 ? noteHash(note) : "";
  const quote = ({ start, end, match = "exact" }: GradedSpan) => ({
    start: toCodePoints(start),
    end: toCodePoints(end),
    text: text.slice(start, end),
    match,
  });
  const drugRows = drugs.map((drug) => ({
    note: id,
    patient,
    date,
    drug: Object.assign(quote(drug), {
      concept: drug.concept?.id ?? null,
      name: drug.concept?.name ?? null,
      ingredients: drug.ingredients.map(({ id: concept, name }) => ({ concept, name })),
      status: drug.status,
    }),
    noteHash: hash,
  }));
  const relations = drugs.flatMap(({ values }, at) =>
    values.map((value) => ({
      note: id,
      patient,
      date,
      type: value.type,
      drug: drugRows[at].drug,
      value: Object.assign(quote(value), {
        normalised: value.normalised,
        concept: value.concept?.id,
        name: value.concept?.name,
      }),
      decidedBy: value.decidedBy,
      noteHash: hash,
    })),
  );
  return { drugs: drugRows, relations };
}
