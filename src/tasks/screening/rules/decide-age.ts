import { findAge } from "../../../mapper/values/find-demographics.js";
import { calendarDate, DAYS_IN, type Day, type DayRange, dayFromIso, dayOf } from "../../../text/day.js";
import type { Chart } from "../chart.js";
import { describeInterval, type Interval, liesIn } from "../interval.js";
import type { Evidence } from "../verdict.js";
import { type Outcome, outcome, silence } from "./outcome.js";
import { quotes, statedInNotes } from "./stated-in-notes.js";

interface Age {
  evidence: Evidence[];
  /** The least and the most years that the patient may have had at a time. Absent if unstated or in conflict. */
  at?(time: DayRange): number[];
}

const statedAges = statedInNotes(findAge);
/** Whole on each birthday. */
function yearsFrom(birthDate: string, day: Day): number {
  if (!Number.isFinite(day)) return day;
  const { month, dayOfMonth, year } = calendarDate(dayFromIso(birthDate));
  const birthday = (age: number) => dayOf(year + age, month, dayOfMonth);
  const age = calendarDate(day).year - year;
  return age + (day - birthday(age)) / 366;
}

/** By the date of birth where a table gives it, or else by the notes. */
export function ageOf(chart: Chart): Age {
  const { birth } = chart;
  if (birth) {
    const at = ({ earliest, latest }: DayRange) => [
      yearsFrom(birth.latest, earliest),
      yearsFrom(birth.earliest, latest),
    ];
    return { at, evidence: [birth.evidence] };
  }
  const ages = statedAges(chart);
  function at(time: DayRange): number[] {
    let [low, high] = [0, Infinity];
    for (const { years, precision, written } of ages) {
      // An undated note is of one day, whichever that is.
      const since = (to: Day, from: Day) => (time === written ? 0 : (to - from) / DAYS_IN.year);
      low = Math.max(low, years + since(time.earliest, written.latest));
      high = Math.min(high, years + precision + since(time.latest, written.earliest) - 1e-6);
    }
    return [low, high];
  }
  // Ages are often copied forward, so they conflict only when more than a year apart.
  const [low, high] = at({ earliest: chart.now, latest: chart.now });
  if (ages.length === 0 || low > high + 1) return { evidence: quotes(ages) };
  return { at: (time) => at(time).sort((a, b) => a - b), evidence: quotes(ages.slice(-1)) };
}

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
