import { groupBy } from "../../platform/collections.js";
import { looseId } from "../loose-id.js";
import type { Demographics, InputFailure, RowPlace } from "../note.js";

/**
 * Rows of "101" beside notes of "00101" are probably one patient's, after a spreadsheet dropped the zeros. To join them
 * would be a guess, and to say nothing would lose the rows, so the patient with the notes gets a failure.
 * `strays` are the ids that have facts and no notes, each with a row.
 */
export function reportLookalikes(
  withNotes: readonly string[],
  strays: readonly [id: string, row: RowPlace][],
  people: ReadonlyMap<string, Demographics> | undefined,
  onFailure: (failure: InputFailure) => void,
): void {
  const alike = groupBy(withNotes, looseId);
  function report(id: string, { file, line }: RowPlace): void {
    const patients = alike.get(looseId(id)) ?? [];
    if (patients.includes(id)) return;
    for (const patient of patients) {
      // The table of patients knows them as two.
      if (people?.has(id) && people.has(patient)) continue;
      const reason = `patient ${id} has no notes, and may be ${patient}, whose id a spreadsheet has changed; write the ids alike in every file`;
      onFailure({ file, line, patient, reason });
    }
  }
  for (const [id, row] of strays) report(id, row);
  for (const [id, { birth, sex, death }] of people ?? []) {
    const row = death ?? birth ?? sex;
    if (row) report(id, row);
  }
}
