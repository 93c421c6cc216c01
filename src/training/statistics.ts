import { mean, sum } from "../platform/collections.js";

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/** The sample's standard deviation. One value has none. */
export function deviation(values: readonly number[]): number | undefined {
  const centre = mean(values);
  if (values.length < 2) return undefined;
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}
