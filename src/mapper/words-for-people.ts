import { packagePath } from "../platform/package.js";
import { readDataTable, splitCell } from "../platform/tables/read-data-table.js";

const ROWS = readDataTable<"subject" | "sex" | "words">(packagePath("ontology/rules/people.tsv"));

/** The words for people other than the patient: all of them, or those of one kind. */
export function wordsForPeople(kind?: "family" | "other" | "female" | "male"): string[] {
  const rows = ROWS.filter(({ subject, sex }) => !kind || kind === subject || kind === sex);
  return rows.flatMap(({ words }) => splitCell(words));
}
