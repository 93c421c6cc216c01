import { sha256 } from "../platform/sha256.js";

export const SPLITS = ["all", "development", "held-out"] as const;

export type Split = (typeof SPLITS)[number];

const SEED = "chartsift";

/** A shuffle by seeded hashes, in which two ids keep their order whatever others come or go. */
export function seededOrder(ids: Iterable<string>, seed: string): string[] {
  return [...new Set(ids)]
    .map((id) => ({ id, rank: sha256(`${seed}:${id}`) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ id }) => id);
}

/** The patients or documents in a split. The held-out third comes first in the seeded order. */
export function idsInSplit(ids: Iterable<string>, split: Split): Set<string> {
  const shuffled = seededOrder(ids, SEED);
  const third = Math.round(shuffled.length / 3);
  return new Set(shuffled.slice(split === "development" ? third : 0, split === "held-out" ? third : undefined));
}

/** The items of a split. Those with the same id, such as one patient's, stay on one side. */
export function inSplit<Item>(items: readonly Item[], idOf: (item: Item) => string, split: Split): Item[] {
  const ids = idsInSplit(items.map(idOf), split);
  return items.filter((item) => ids.has(idOf(item)));
}
