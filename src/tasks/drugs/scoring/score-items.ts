import { addCounts, type Counts, type PrecisionRecall, precisionRecall } from "../../../evaluation/precision-recall.js";
import { mean } from "../../../platform/collections.js";
import { overlaps } from "../../../text/span.js";
import type { Entity, Link } from "./corpus.js";

export type Mode = "strict" | "lenient";

export interface Matched<Item> {
  /** The system's items that match a gold item, without duplicates. */
  right: Item[];
  spurious: Item[];
  /** The gold items that nothing matches. The official count of misses is instead gold less `right`. */
  missed: Item[];
}

export function entitiesMatch(a: Entity, b: Entity, mode: Mode): boolean {
  if (a.type !== b.type) return false;
  return mode === "strict" ? a.start === b.start && a.end === b.end : overlaps(a, b);
}

export function linksMatch(a: Link, b: Link, mode: Mode): boolean {
  return a.type === b.type && entitiesMatch(a.value, b.value, mode) && entitiesMatch(a.drug, b.drug, mode);
}

/** The matching of n2c2 2018 track 2: a system item that matches an already claimed gold item counts for nothing. */
export function matchItems<Item>(gold: Item[], system: Item[], match: (a: Item, b: Item) => boolean): Matched<Item> {
  const claimed = new Set<Item>();
  const right: Item[] = [];
  const spurious: Item[] = [];
  for (const item of system) {
    const matches = gold.filter((other) => match(item, other));
    if (matches.length === 0) spurious.push(item);
    else if (!matches.some((other) => claimed.has(other))) right.push(item);
    for (const other of matches) claimed.add(other);
  }
  return { right, spurious, missed: gold.filter((item) => !claimed.has(item)) };
}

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
