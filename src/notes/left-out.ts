import type { NoteOptions } from "./note-options.js";
import type { OptOut } from "./read-opt-out.js";

/** The patients whose records a job must not read: those on the opt-out list, and those who were purged. */
export interface LeftOut {
  list?: OptOut;
  /** Counts the patient, if left out. */
  has(patient: string): boolean;
  count(): number;
  /** To be called once all the input is read. */
  report(): void;
}

export async function openLeftOut(
  { optOut, patientColumn, onOptOut, onWarning }: NoteOptions,
  wasPurged?: (patient: string) => boolean,
): Promise<LeftOut> {
  const list =
    optOut === undefined ? undefined : await (await import("./read-opt-out.js")).readOptOut(optOut, patientColumn);
  const [listed, purged] = [new Set<string>(), new Set<string>()];
  return {
    list,
    has: (patient) => Boolean(list?.has(patient) ? listed.add(patient) : wasPurged?.(patient) && purged.add(patient)),
    count: () => listed.size + purged.size,
    report() {
      if (list) onOptOut?.(listed.size, list.account());
      if (purged.size > 0) onWarning?.(`patients left out because they were purged: ${purged.size}`);
    },
  };
}
