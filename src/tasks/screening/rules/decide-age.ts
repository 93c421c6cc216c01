import { ageOf } from "../../../timeline/demographics.js";
import type { Chart } from "../chart.js";
import { describeInterval, type Interval, liesIn } from "../interval.js";
import { type Outcome, outcome, silence } from "./outcome.js";

export function decideAge(chart: Chart, range: Interval): Outcome {
  const { at, evidence } = ageOf(chart);
  if (evidence.length === 0) return silence("no age found");
  if (!at) return outcome("unknown", "the notes disagree on the patient's age", evidence);
  const [least, most] = at({ earliest: chart.now, latest: chart.now });
  const closed = (low: number, high: number) => ({ low, high, lowOpen: false, highOpen: false });
  const completed = closed(Math.floor(least), Math.floor(most));
  // Months differ in length, so an age within a few days of a limit in months is left open.
  const exact = closed(Math.floor(least * 100) / 100, Math.ceil(most * 100) / 100);
  // Each limit has its own unit: from 0.5 to 17 takes in the whole of the 18th year.
  const isWhole = (limit: number) => !Number.isFinite(limit) || Number.isInteger(limit);
  const answers = [
    liesIn(isWhole(range.low) ? completed : exact, { ...range, high: Infinity, highOpen: false }),
    liesIn(isWhole(range.high) ? completed : exact, { ...range, low: -Infinity, lowOpen: false }),
  ];
  const answer = (["not met", "unknown"] as const).find((worst) => answers.includes(worst)) ?? "met";
  const shown = isWhole(range.low) && isWhole(range.high) ? completed : exact;
  return outcome(answer, `age is ${describeInterval(shown)}, and the limit ${describeInterval(range)}`, evidence);
}
