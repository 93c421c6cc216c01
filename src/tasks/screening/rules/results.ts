import type { Measurement } from "../../../mapper/mention.js";
import type { Concept } from "../../../ontology/concept.js";
import type { DayRange, Duration } from "../../../text/day.js";
import type { Chart, Sighting } from "../chart.js";
import type { Answer, Evidence } from "../verdict.js";
import { type Outcome, outcome } from "./outcome.js";
import { describeWindow, isWithin, newest, timeOf } from "./timing.js";

/** One of the patient's own results, stated or computed. */
export interface Reading {
  measurement: Measurement;
  sighting: Sighting;
  time: DayRange;
  evidence: Evidence[];
}

/** A reading as a rule has judged it. */
export interface Result extends Reading {
  answer: Answer;
  reason: string;
}

export function readingsOf(chart: Chart, test: (concept: Concept) => boolean): Reading[] {
  return chart.find(test).flatMap((sighting) => {
    const { mention, source } = sighting;
    if (mention.subject !== "patient" || mention.hypothetical) return [];
    // "Negative" is a result, although it also reads as a denial.
    const measured = (mention.measurements ?? []).filter(({ goal, result }) => !goal && (result || !mention.negated));
    return measured.map((measurement) => ({
      measurement,
      sighting,
      // A date in the sentence is one value's own, and not that of the others in its series.
      time: measurement.date ?? (measured.length > 1 ? source.written : timeOf(sighting)),
      evidence: [{ note: source.note, start: measurement.start, end: measurement.end }],
    }));
  });
}

export function fromResults(
  answer: Answer,
  results: readonly Result[],
  reason = results[results.length - 1].reason,
): Outcome {
  return outcome(
    answer,
    reason,
    results.flatMap(({ evidence }) => evidence),
  );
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
