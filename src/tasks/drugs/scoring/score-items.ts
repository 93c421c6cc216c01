import { addCounts, type Counts, type PrecisionRecall, precisionRecall } from "../../../evaluation/precision-recall.js";
import { mean } from "../../../platform/collections.js";
import { type Mode, matchItems } from "./match-items.js";

export type CountedScore = Counts & PrecisionRecall;

export interface Scores {
  byType: Record<string, CountedScore>;
  micro: CountedScore;
  /** The mean over notes, not over types, as in the official evaluator. */
  macro: PrecisionRecall;
}

export function poolCounts(counts: Counts[]): CountedScore {
  const pooled = addCounts(counts);
  return { ...pooled, ...precisionRecall(pooled) };
}

/** The official track 2 scores of concepts or of relations, given one pair of lists a note. */
export function scoreItems<Item extends { type: string }>(
  notes: { gold: Item[]; system: Item[] }[],
  match: (a: Item, b: Item, mode: Mode) => boolean,
): Record<Mode, Scores> {
  const types = [...new Set(notes.flatMap(({ gold, system }) => [...gold, ...system].map(({ type }) => type)))].sort();
  const scoreIn = (mode: Mode): Scores => {
    const matched = notes.map(({ gold, system }) => ({
      gold,
      ...matchItems(gold, system, (a, b) => match(a, b, mode)),
    }));
    const countsOf = (type?: string): Counts[] => {
      const count = (items: Item[]) => items.filter((item) => type === undefined || item.type === type).length;
      return matched.map(({ gold, right, spurious }) => ({
        truePositives: count(right),
        falsePositives: count(spurious),
        falseNegatives: count(gold) - count(right),
      }));
    };
    const byNote = countsOf().map(precisionRecall);
    const meanOf = (key: keyof PrecisionRecall) => mean(byNote.map((score) => score[key]));
    return {
      byType: Object.fromEntries(types.map((type) => [type, poolCounts(countsOf(type))])),
      micro: poolCounts(countsOf()),
      macro: { precision: meanOf("precision"), recall: meanOf("recall"), f1: meanOf("f1") },
    };
  };
  return { strict: scoreIn("strict"), lenient: scoreIn("lenient") };
}
