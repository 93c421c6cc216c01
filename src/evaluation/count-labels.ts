import { groupBy, mean } from "../platform/collections.js";
import type { GoldCase } from "./benchmark.js";
import { poolTallies } from "./cases.js";
import type { Tally } from "./compare/tally.js";
import { addCounts, precisionRecall } from "./precision-recall.js";
import { idsInSplit } from "./split.js";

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
  const patients = idsInSplit(
    all.map(({ note }) => note.patient),
    "development",
  );
  return all.filter(({ note }) => patients.has(note.patient));
}

/** Each label once, the most frequent first. */
export function byFrequency(labels: readonly string[]): string[] {
  const uses = [...groupBy(labels, (label) => label)];
  return uses.sort(([a, m], [b, n]) => n.length - m.length || (a < b ? -1 : 1)).map(([label]) => label);
}
