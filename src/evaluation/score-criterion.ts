import { mean } from "../platform/collections.js";
import { type PrecisionRecall, precisionRecall } from "./precision-recall.js";

/** With `met` as the positive class. */
export interface Confusion {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
  trueNegatives: number;
}

/** A row of the n2c2 2018 track 1 scorer's table. */
export interface ScreeningScore {
  met: PrecisionRecall;
  notMet: PrecisionRecall;
  specificity: number;
  /** The mean of the two classes' F1. */
  overallF1: number;
  auc: number;
}

export function emptyConfusion(): Confusion {
  return { truePositives: 0, falsePositives: 0, falseNegatives: 0, trueNegatives: 0 };
}

export function scoreCriterion(counts: Confusion): ScreeningScore {
  const { falsePositives, falseNegatives, trueNegatives } = counts;
  const met = precisionRecall(counts);
  const notMet = precisionRecall({
    truePositives: trueNegatives,
    falsePositives: falseNegatives,
    falseNegatives: falsePositives,
  });
  return {
    met,
    notMet,
    specificity: notMet.recall,
    overallF1: (met.f1 + notMet.f1) / 2,
    auc: (met.recall + notMet.recall) / 2,
  };
}

export function meanScore(scores: readonly ScreeningScore[]): ScreeningScore {
  const meanOf = (pick: (score: ScreeningScore) => number) => mean(scores.map(pick));
  const meanOfClass = (name: "met" | "notMet") => ({
    precision: meanOf((score) => score[name].precision),
    recall: meanOf((score) => score[name].recall),
    f1: meanOf((score) => score[name].f1),
  });
  return {
    met: meanOfClass("met"),
    notMet: meanOfClass("notMet"),
    specificity: meanOf((score) => score.specificity),
    overallF1: meanOf((score) => score.overallF1),
    auc: meanOf((score) => score.auc),
  };
}
