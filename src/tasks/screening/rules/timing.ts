import type { Duration } from "../../../text/day.js";

/** A statement older than this no longer shows what is current. */
export const STALE_AFTER: Duration = { amount: 1, unit: "year" };

export function describeWindow({ amount, unit }: Duration): string {
  return amount === 1 ? `the last ${unit}` : `the last ${amount} ${unit}s`;
}
