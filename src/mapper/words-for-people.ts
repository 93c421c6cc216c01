import { readPhrases } from "../text/load-phrase-table.js";

const PEOPLE = readPhrases("people.tsv");

/** The words for people other than the patient: all of them, or those of one kind. */
export function wordsForPeople(kind?: "family" | "other" | "female" | "male"): string[] {
  return PEOPLE.filter(([, { subject, sex }]) => !kind || kind === subject || kind === sex).map(([word]) => word);
}
