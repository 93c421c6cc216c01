import { ratio } from "../../evaluation/precision-recall.js";
import { printable } from "../../platform/tables/format-table.js";
import type { PairScores } from "../../tasks/screening/scoring/score-pairs.js";
import { formatScores } from "./format-scores.js";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The worst error comes first. */
export function formatPairScores(scores: PairScores): string {
  const { patients, misses } = scores;
  const decided = Object.entries(scores.fromEvidence)
    .filter(([reader, { pairs }]) => reader === "rules" || pairs > 0)
    .map(
      ([reader, { pairs, right, notApplicable }]) =>
        `Decided from evidence by the ${reader}: ${pairs} (${percent(pairs / scores.pairs)}). Right: ${right} ` +
        `(${percent(ratio(right, pairs))}); ${notApplicable} more passed where the label is "not applicable".`,
    );
  return [
    `Patients wrongly ruled out: ${patients.wronglyRuledOut} of ${patients.total} patient-trial pairs (${patients.ruledOut} ruled out in all).`,
    `Criteria wrongly held against a patient: ${scores.wronglyAgainst} of ${scores.pairs}.`,
    `Accuracy: ${percent(scores.accuracy)}.`,
    ...decided,
    "",
    formatScores("label", scores.classes),
    ...(misses.length > 0 ? ["", "Wrong on evidence:"] : []),
    ...misses.map(({ patient, text, gold, answer, reason }) =>
      printable(`${patient}: "${text.slice(0, 100)}" is ${gold}, but got ${answer}: ${reason}`),
    ),
  ].join("\n");
}
