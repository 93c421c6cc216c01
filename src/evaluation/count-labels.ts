import { groupBy, mean } from "../platform/collections.js";
import { type GoldCase, poolTallies } from "./benchmark.js";
import { addCounts, precisionRecall, type Tally } from "./precision-recall.js";
import { inSplit } from "./split.js";

/** One case's counts, by label. */
export function countLabels(wanted: readonly string[], given: readonly string[]): Tally {
  return new Map(
    [...wanted, ...given].map((label) => {
      const [isWanted, isGiven] = [wanted.includes(label), given.includes(label)];
      return [label, { [isWanted ? (isGiven ? "truePositives" : "falseNegatives") : "falsePositives"]: 1 }];
    }),
  );
}

/** Macro F1 is the mean over the labels that the gold of these cases has. */
export function labelScores(tallies: readonly Tally[]) {
  const pooled = [...poolTallies(tallies).values()];
  const wanted = pooled.filter((counts) => counts.truePositives + counts.falseNegatives > 0);
  return {
    micro: precisionRecall(addCounts(pooled)),
    macroF1: mean(wanted.map((counts) => precisionRecall(counts).f1)),
  };
}

/** Baselines learn from these alone, so that held-out labels choose nothing. */
export function developmentCases<Case extends GoldCase>(all: readonly Case[]): Case[] {
  return inSplit(all, ({ note }) => note.patient, "development");
}

/** Each label once, the most frequent first. */
export function byFrequency(labels: readonly string[]): string[] {
  const uses = [...groupBy(labels, (label) => label)];
  return uses.sort(([a, m], [b, n]) => n.length - m.length || (a < b ? -1 : 1)).map(([label]) => label);
}
