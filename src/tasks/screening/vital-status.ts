import type { Patient, RowPlace } from "../../input/note.js";

/** A patient who was not screened, with the row or the note that records the death. */
export interface Deceased extends Partial<RowPlace> {
  patient: string;
  /** The note's id, and the sentence's offsets in code points. */
  note?: string;
  start?: number;
  end?: number;
  /** As YYYY-MM-DD, the latest that the export allows. */
  died?: string;
  lastContact?: string;
}

/** What screening gives for a patient whom a note shows to be dead. */
export interface SetAside {
  deceased: Deceased;
}

/** The date of the newest note or fact, leaving out plans and whatever follows an `asOf` that the user gave. */
export function lastContact({ notes, facts = [] }: Patient, asOf?: string): string | undefined {
  let last: string | undefined;
  for (const { date } of [...notes, ...facts.filter(({ status }) => status !== "void" && status !== "planned")]) {
    if (date !== undefined && date <= (asOf ?? date) && date > (last ?? "")) last = date;
  }
  return last;
}

/** Without an `asOf` from the user any recorded death counts, since in shifted data it may lie after today. */
export function hasDied(patient: Patient, asOf: string | undefined): boolean {
  const death = patient.demographics?.death;
  if (!death || asOf === undefined) return death !== undefined;
  // An undated death follows the last note.
  return (death.latest ?? lastContact(patient) ?? asOf) <= asOf;
}

/** Passes on the patients who may be alive on `asOf`, and adds the others to `deceased`. */
export async function* setAsideDeceased(
  patients: AsyncIterable<Patient>,
  deceased: Deceased[],
  asOf?: string,
): AsyncGenerator<Patient> {
  for await (const patient of patients) {
    const death = patient.demographics?.death;
    if (death && hasDied(patient, asOf)) {
      const { latest, file, line } = death;
      deceased.push({ patient: patient.id, died: latest, lastContact: lastContact(patient, asOf), file, line });
    } else yield patient;
  }
}
