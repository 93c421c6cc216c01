import { groupBy } from "../platform/group-by.js";
import { sum } from "../platform/sum.js";

const MOST_NEIGHBOURS = 20;

function distance(a: Float32Array, b: Float32Array): number {
  let squares = 0;
  for (let at = 0; at < a.length; at++) squares += (a[at] - b[at]) ** 2;
  return Math.sqrt(squares);
}

/**
 * For each item, by how many standard deviations its nearest neighbours disagree with its label more than chance would
 * have them. Low is clean. An item with which no neighbour disagrees has minus infinity.
 */
export function cutStatistic(items: readonly { vector: Float32Array; label: string }[]): number[] {
  const byLabel = groupBy(items, ({ label }) => label);
  // In a small group, twenty neighbours would be everyone.
  const count = Math.min(MOST_NEIGHBOURS, Math.ceil(Math.sqrt(items.length)));
  return items.map((item) => {
    const neighbours = items
      .filter((other) => other !== item)
      .map(({ vector, label }) => ({ weight: 1 / (1 + distance(item.vector, vector)), label }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, count);
    const weights = neighbours.map(({ weight }) => weight);
    const cut = sum(neighbours.map(({ weight, label }) => (label === item.label ? 0 : weight)));
    if (cut === 0) return Number.NEGATIVE_INFINITY;
    const share = (byLabel.get(item.label)?.length ?? 0) / items.length;
    const variance = share * (1 - share) * sum(weights.map((weight) => weight ** 2));
    return (cut - (1 - share) * sum(weights)) / Math.sqrt(variance);
  });
}
