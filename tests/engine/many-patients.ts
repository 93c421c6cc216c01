import { readPatients } from "../../src/input/read-patients.js";
import { collect } from "../write-files.js";

const EXTRAS = [
  "Stage IIIB lung adenocarcinoma, EGFR L858R positive. ECOG 1. BP 140/90, eGFR > 60.",
  "Her mother had an MI. MS is stable. Denies alcohol. Speaks no English since 2019. 😀 Takes asprin for headaches.",
  "Ruled in by troponins 3 weeks ago. NYHA class III heart failure, LVEF 30%. Allergic to penicillin.",
];

/** Rows made of the example patients' notes, each patient's apart. */
export async function manyRows(patients: number) {
  const notes = (await collect(readPatients(["examples/patients"]))).flatMap((patient) => patient.notes);
  return [0, 1, 2].flatMap((round) =>
    Array.from({ length: patients }, (_, at) => ({
      id: `n${at}-${round}`,
      patient: `p${at}`,
      date: at % 7 === 6 && round === 0 ? undefined : `202${round}-0${1 + (at % 9)}-15`,
      text: `${notes[(at * (round + 1) + round) % notes.length].text}\n\n${EXTRAS[(at + round) % 4] ?? ""}`,
    })),
  );
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
