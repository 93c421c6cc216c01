import type { Erased } from "../platform/files/erase-rows.js";
import { listFirst } from "../platform/format.js";
import type { OptOut, OptOutAccount } from "./read-opt-out.js";

export interface OptOutOptions {
  /** A file of the ids of patients whose notes must not be read. */
  optOut?: string;
  /** Takes the number of patients whom `optOut` left out and what became of its entries, once all the input is read. */
  onOptOut?: (patients: number, list: OptOutAccount) => void;
}

/** The patients whose records a job must not read: those on the opt-out list, and those who were purged. */
export interface LeftOut {
  list?: OptOut;
  /** Counts the patient, if left out. */
  has(patient: string): boolean;
  counts(): { listed: number; purged: number };
  /** Has `erase` remove those on the list from a store, and names them. It cannot be undone, so a doubtful match is spared. */
  erase(erase: (patients: Erased) => string[] | Promise<string[]>): Promise<void>;
  /** To be called once all the input is read. */
  report(): void;
}

const IDS_SHOWN = 50;

export async function openLeftOut(
  options: OptOutOptions & { patientColumn?: string; onWarning?: (message: string) => void },
  wasPurged?: (patient: string) => boolean,
): Promise<LeftOut> {
  const { optOut, patientColumn, onOptOut, onWarning } = options;
  const list =
    optOut === undefined ? undefined : await (await import("./read-opt-out.js")).readOptOut(optOut, patientColumn);
  const [listed, purged] = [new Set<string>(), new Set<string>()];
  return {
    list,
    has: (patient) => Boolean(list?.has(patient) ? listed.add(patient) : wasPurged?.(patient) && purged.add(patient)),
    counts: () => ({ listed: listed.size, purged: purged.size }),
    async erase(erase) {
      const spared = new Set<string>();
      function has(patient: string): boolean {
        if (!list?.has(patient)) return false;
        (list.isInDoubt(patient) ? spared : listed).add(patient);
        return !spared.has(patient);
      }
      const erased = await erase({ has });
      if (erased.length > 0) onWarning?.(`erased, as they have opted out: ${listFirst(erased, IDS_SHOWN)}`);
      if (spared.size > 0)
        onWarning?.(
          `not erased, as the opt-out list may mean something else by these numbers: ${listFirst([...spared], IDS_SHOWN)}. Give each a line of its own if it is a patient.`,
        );
    },
    report() {
      if (list) onOptOut?.(listed.size, list.account());
      if (purged.size > 0) onWarning?.(`patients left out because they were purged: ${purged.size}`);
    },
  };
}
