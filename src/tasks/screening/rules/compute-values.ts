import { starterId } from "../../../ontology/concept.js";
import { allLabs } from "../../../ontology/labs.js";
import { cached, groupBy } from "../../../platform/collections.js";
import type { DayRange } from "../../../text/day.js";
import { ageOf, sexOf } from "../../../timeline/demographics.js";
import { type Reading, readingsOf } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import { describeInterval } from "../interval.js";
import type { NamedSet } from "../protocol/protocol.js";
import { intervalOf } from "./judge-value.js";

/** What a formula may use besides its tests. */
interface Person {
  age: number;
  isFemale: boolean;
}

interface Formula {
  /** The names of starter concepts. */
  test: string;
  /** The value is dated by this input. */
  from: string;
  /** A second input, with the most days that may part it from the first in an adult. */
  second?: { test: string; days: number };
  method: string;
  /** It holds for adults only, and needs their age and sex. */
  needsPerson?: true;
  /** In the tests' standard units. It must rise or fall steadily with each input. Two values are a range. */
  compute(first: number, second: number, person: Person): number | number[];
}

const FORMULAS: Formula[] = [
  {
    test: "body mass index",
    from: "body weight",
    second: { test: "body height", days: 5 * 365 },
    method: "as weight over height squared",
    compute: (weight, height) => weight / (height / 100) ** 2,
  },
  {
    test: "estimated glomerular filtration rate",
    from: "creatinine",
    method: "by CKD-EPI 2021",
    needsPerson: true,
    compute(creatinine, _, { age, isFemale }) {
      const ratio = creatinine / (isFemale ? 0.7 : 0.9);
      const exponent = ratio > 1 ? -1.2 : isFemale ? -0.241 : -0.302;
      return 142 * ratio ** exponent * 0.9938 ** age * (isFemale ? 1.012 : 1);
    },
  },
  {
    test: "creatinine clearance",
    from: "creatinine",
    second: { test: "body weight", days: 90 },
    method: "by Cockcroft-Gault",
    needsPerson: true,
    compute: (creatinine, weight, { age, isFemale }) =>
      ((140 - age) * weight * (isFemale ? 0.85 : 1)) / (72 * creatinine),
  },
  {
    test: "ECOG performance status",
    from: "Karnofsky performance status",
    // Published tables differ on 90, 70, 50 and 30, which therefore span two grades.
    method: "as its equivalent",
    compute: (karnofsky) => [Math.floor, Math.ceil].map((round) => Math.min(4, round((100 - karnofsky) / 20))),
  },
];

const ADULT_AGE = 18;
/** For a child, or anyone of unknown age, who may be growing. */
const MOST_DAYS_IN_GROWTH = 90;

/** The ends of a reading's value, in each unit that it could be in. */
const endsOf = ({ measurement }: Reading) =>
  (measurement.possible ?? [measurement]).flatMap(({ low, high }) => [low ?? 0, high ?? 0]);

const shown = ({ measurement, event }: Reading) =>
  `${event.mention.concept?.name} ${describeInterval(intervalOf(measurement))} ${measurement.unit ?? "with no unit"}`;

function inputsOf(chart: Chart, test: string): Reading[] {
  const id = starterId(test);
  return chart
    .find(({ codes }) => codes.includes(id))
    .flatMap(readingsOf)
    .filter(({ measurement: { low, high } }) => low !== undefined && high !== undefined)
    .filter(({ event: { mention } }) => mention.concept && !mention.uncertain && !mention.inexact);
}

/** The most days that can lie between two readings. Two in the same undated note share one time, and so are 0 days apart. */
function daysBetween(a: DayRange, b: DayRange): number {
  return a === b ? 0 : Math.max(a.latest - b.earliest, b.latest - a.earliest);
}

/** A formula rises or falls steadily, so the lowest and the highest input stand for all the rest. */
function extremes(readings: readonly Reading[]): Reading[] {
  const sorted = readings.toSorted((a, b) => Math.min(...endsOf(a)) - Math.min(...endsOf(b)));
  const top = (reading: Reading) => Math.max(...endsOf(reading));
  return sorted.length <= 2 ? sorted : [...new Set([sorted[0], sorted.reduce((a, b) => (top(b) > top(a) ? b : a))])];
}

/** Equal for readings that are equally far from any other. */
const whenOf = ({ time, event }: Reading) =>
  time === event.source.written && time.earliest < time.latest ? time : `${time.earliest} ${time.latest}`;

/** Finds the readings nearest to another, which may disagree. A flowsheet has thousands, on far fewer days. */
function nearestOf(readings: readonly Reading[]) {
  const days = [...groupBy(readings, whenOf).values()].map(extremes);
  const known = new Map<DayRange | string, Reading[]>();
  return (reading: Reading, mostDays: number) =>
    cached(known, whenOf(reading), () => {
      const apart = days.map(([{ time }]) => daysBetween(time, reading.time));
      const fewest = apart.reduce((a, b) => Math.min(a, b), mostDays);
      return extremes(days.filter((_, at) => apart[at] === fewest).flat());
    });
}

function applyFormula(chart: Chart, formula: Formula, after: number) {
  const firsts = inputsOf(chart, formula.from).filter(({ time }) => after === -Infinity || time.earliest > after);
  if (firsts.length === 0) return [];
  const nearest = nearestOf(formula.second ? inputsOf(chart, formula.second.test) : []);
  const [age, sex] = [ageOf(chart), formula.needsPerson && sexOf(chart)];
  const { units, plausible } = allLabs().get(starterId(formula.test)) ?? {};

  return firsts.flatMap((first) => {
    const { time } = first;
    const { start, end, date, timing, unordered } = first.measurement;
    const ages = age.at?.(time).map(Math.floor) ?? [];
    const isAdult = ages[0] >= ADULT_AGE && Number.isFinite(ages[1]);
    if (formula.needsPerson && !(isAdult && sex?.value)) return [];
    const days = formula.second?.days ?? 0;
    const partners = nearest(first, isAdult ? days : Math.min(days, MOST_DAYS_IN_GROWTH));
    if (formula.second && partners.length === 0) return [];

    const values = endsOf(first).flatMap((value) =>
      (formula.second ? partners.flatMap(endsOf) : [0]).flatMap((partner) =>
        (isAdult ? ages : [0]).flatMap((years) =>
          formula.compute(value, partner, { age: years, isFemale: sex?.value === "female" }),
        ),
      ),
    );
    const [low, high] = [Math.min(...values), Math.max(...values)].map((value) => Number(value.toFixed(1)));
    if (!plausible || low < plausible.low || high > plausible.high) return [];
    const person = sex ? [`age ${[...new Set(ages)].join(" to ")}`, `sex ${sex.value}`] : [];
    return {
      ...first,
      measurement: { start, end, date, timing, unordered, low, high, unit: units?.[0].name },
      method: `${formula.method} from ${[...new Set([first, ...partners].map(shown)), ...person].join(", ")}`,
      evidence: [
        ...(sex ? [...age.evidence, ...sex.evidence] : []),
        ...[...partners, first].flatMap(({ evidence }) => evidence),
      ],
    };
  });
}

/** The values of a set's test that can be computed from readings dated after a day, each with how it was. */
export function computeValues(chart: Chart, { roots }: NamedSet, after: number): (Reading & { method: string })[] {
  const formula = FORMULAS.find(({ test }) => roots.some(({ codes }) => codes.includes(starterId(test))));
  return formula ? applyFormula(chart, formula, after) : [];
}
