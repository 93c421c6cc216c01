// Multinomial logistic regression by AdaGrad. Features are dropped at random, so that no one word is leant on.
import { seededRandom } from "../../../dist/evaluation/compare/seeded-random.js";
import { ASSERTIONS } from "../../../dist/mapper/assertion/assertion.js";
import { describeMention } from "../../../dist/mapper/assertion/features.js";

const CLASSES = ASSERTIONS.length;

export const RECIPE = { epochs: 10, rate: 0.06, dropout: 0.25, fewestExamples: 3, leastWeight: 0.12 };

function keysOf({ mention, tagged }) {
  const keys = new Set();
  describeMention(mention, tagged, (key) => keys.add(key));
  return [...keys];
}

/** Gives the `Weights` of src/mapper/assertion/assertion.ts. The same examples always give the same weights. */
export function learn(examples, { epochs, rate, dropout, fewestExamples, leastWeight } = RECIPE) {
  const described = examples.map(keysOf);
  const counts = new Map();
  for (const key of [...new Set(examples)].flatMap(keysOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const keys = [...counts.keys()].filter((key) => counts.get(key) >= fewestExamples).sort((a, b) => a - b);
  const rowOf = new Map(keys.map((key, row) => [key, row]));
  const lessons = examples.map(({ label }, at) => ({
    rows: described[at].flatMap((key) => rowOf.get(key) ?? []),
    right: ASSERTIONS.indexOf(label),
  }));

  const random = seededRandom(1);
  const weights = new Float64Array(keys.length * CLASSES);
  const squares = new Float64Array(keys.length).fill(1);
  for (let step = 0; step < epochs * lessons.length; step++) {
    const { rows, right } = lessons[Math.floor(random() * lessons.length)];
    const kept = rows.filter(() => random() >= dropout);
    const sums = ASSERTIONS.map((_, at) => kept.reduce((sum, row) => sum + weights[row * CLASSES + at], 0));
    const odds = sums.map((sum) => Math.exp(sum / (1 - dropout)));
    const total = odds.reduce((a, b) => a + b);
    const errors = odds.map((odd, at) => odd / total - Number(at === right));
    const square = errors.reduce((sum, error) => sum + error * error, 0);
    for (const row of kept) {
      squares[row] += square;
      const pace = rate / Math.sqrt(squares[row]);
      for (let at = 0; at < CLASSES; at++) weights[row * CLASSES + at] -= pace * errors[at];
    }
  }

  const of = (row) => [...weights.subarray(row * CLASSES, (row + 1) * CLASSES)];
  const telling = [...keys.keys()].filter((row) => of(row).some((weight) => Math.abs(weight) >= leastWeight));
  const step = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 127;
  return {
    keys: telling.map((row) => keys[row]),
    values: Int8Array.from(telling.flatMap(of), (weight) => Math.round(weight / step)),
    step,
  };
}
