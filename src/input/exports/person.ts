import type { Demographics, RowPlace } from "../note.js";

/** One row's word on a patient. A `fault` names what could not be read, and leaves the rest of the row standing. */
export interface Person extends Demographics {
  /** Record numbers and the like, by which an opt-out list may know the patient. */
  otherIds: string[];
  fault?: RowPlace & { reason: string };
}

const SEXES = new Map<string, "female" | "male">([
  ...["f", "female", "woman", "8532"].map((word) => [word, "female"] as const),
  ...["m", "male", "man", "8507"].map((word) => [word, "male"] as const),
]);

/** The numbers are OMOP's concepts. Codes such as 1 and 2 differ between hospitals, and are not read. */
export function readSex(place: RowPlace, ...words: (string | undefined)[]): Demographics["sex"] {
  const [value, other] = new Set(words.flatMap((word) => SEXES.get(word?.toLowerCase() ?? "") ?? []));
  return value && !other ? { ...place, value } : undefined;
}
