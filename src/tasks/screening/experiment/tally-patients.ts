import type { Tally } from "../../../evaluation/compare/tally.js";
import type { GoldLabels } from "../scoring/gold-labels.js";
import type { Miss } from "../scoring/score-screening.js";

/** The scorer's counts, patient by patient. */
export function tallyPatients(gold: GoldLabels, patients: Iterable<string>, misses: readonly Miss[]): Tally[] {
  const missed = new Set(misses.map(({ patient, criterion }) => `${criterion}\n${patient}`));
  return Array.from(patients, (patient) => {
    const cells = [...gold.criteria].flatMap(([key, criterion]) => {
      const label = gold.patients.get(patient)?.get(key) ?? "unclear";
      if (label === "unclear") return [];
      const wrong = Number(missed.has(`${criterion}\n${patient}`));
      const counts =
        label === "met"
          ? { truePositives: 1 - wrong, falseNegatives: wrong }
          : { trueNegatives: 1 - wrong, falsePositives: wrong };
      return [[criterion, counts] as const];
    });
    return new Map(cells);
  });
}
