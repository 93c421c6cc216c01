import type { Tally } from "./compare/tally.js";
import { addCounts, type Counts } from "./precision-recall.js";

export function poolTallies(tallies: readonly Tally[]): Map<string, Counts> {
  const pooled = new Map<string, Counts>();
  for (const [group, counts] of tallies.flatMap((tally) => [...tally])) {
    pooled.set(group, addCounts([counts, pooled.get(group) ?? {}]));
  }
  return pooled;
}
