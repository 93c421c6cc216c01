import type { Duration } from "../../../text/day.js";
import { newest, type Reading } from "../../../timeline/event.js";
import { type Chart, describeWindow, isWithin } from "../chart.js";
import type { Answer } from "../verdict.js";
import { type Outcome, outcome } from "./outcome.js";

/** A reading as a rule has judged it. */
export interface Result extends Reading {
  answer: Answer;
  reason: string;
}

export function fromResults(answer: Answer, results: readonly Result[], reason?: string): Outcome {
  const evidence = results.flatMap((result) => result.evidence);
  return outcome(answer, reason ?? results[results.length - 1].reason, evidence);
}

export const latestOf = <Item extends Reading>(items: readonly Item[]): Item[] => newest(items, ({ time }) => time);

/** The results that may lie in the window. One that is not surely in it decides nothing. */
export function inWindow(chart: Chart, results: Result[], name: string, within: Duration | undefined): Result[] {
  if (!within) return results;
  const reason = `${name} has no value dated within ${describeWindow(within)}`;
  const doubt = (result: Result): Result => ({ ...result, answer: "unknown", reason });
  const kept = results.flatMap((result) => {
    const timing = isWithin(result.time, within, chart);
    if (timing === "not met") return [];
    return timing === "met" ? result : doubt(result);
  });
  return kept.length > 0 ? kept : latestOf(results).map(doubt);
}
