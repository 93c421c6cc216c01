import { expect, test } from "vitest";
import { bootstrap, packTallies } from "../../../src/evaluation/compare/bootstrap.js";
import { comparePairs } from "../../../src/evaluation/compare/comparison.js";
import { seededRandom } from "../../../src/evaluation/compare/seeded-random.js";
import { precisionRecall } from "../../../src/evaluation/precision-recall.js";

const resampling = { measure: precisionRecall, resamples: 399, seed: "1" };

function scored(name, counts, options = resampling) {
  const rows = packTallies(
    counts.map((each) => new Map([["ADE", each]])),
    [],
  );
  return { name, rows, ...bootstrap(rows, options) };
}

// Each document is easy or hard for every arm, so errors cluster, and resampling relations would cover too seldom.
function simulate(random, documents, skills) {
  const arms = skills.map(() => []);
  for (let document = 0; document < documents; document++) {
    const ease = random() - 0.5;
    const relations = 1 + Math.floor(random() * 12);
    for (const [at, skill] of skills.entries()) {
      const counts = { truePositives: 0, falsePositives: 0, falseNegatives: 0 };
      for (let relation = 0; relation < relations; relation++) {
        counts[random() < skill + 0.5 * ease ? "truePositives" : "falseNegatives"]++;
        if (random() < 0.2 - 0.4 * ease) counts.falsePositives++;
      }
      arms[at].push(counts);
    }
  }
  return arms;
}

const trueF1 = (skill) => (2 * skill) / (2 * skill + 0.2 + (1 - skill));

test("intervals cover the true F1 and the true difference about 95% of the time", { timeout: 60_000 }, () => {
  const trials = 600;
  const random = seededRandom("coverage");
  const covered = { f1: 0, recall: 0, difference: 0 };
  const holds = ({ low, high }, truth) => Number(low <= truth && truth <= high);
  for (let trial = 0; trial < trials; trial++) {
    const options = { ...resampling, seed: `${trial}` };
    const [first, second] = simulate(random, 86, [0.7, 0.65]).map((counts, at) => scored(`${at}`, counts, options));
    covered.f1 += holds(first.overall.f1, trueF1(0.7));
    covered.recall += holds(first.overall.recall, 0.7);
    const [{ f1 }] = comparePairs([[first, second]], { ...options, resamples: 1 });
    covered.difference += holds(f1, trueF1(0.7) - trueF1(0.65));
  }
  for (const count of Object.values(covered)) {
    expect(count / trials).toBeGreaterThan(0.92);
    expect(count / trials).toBeLessThan(0.975);
  }
});

test("among equal arms and few documents, a winner is named about 5% of the time at most", { timeout: 60_000 }, () => {
  const random = seededRandom("null");
  let withWinner = 0;
  for (let trial = 0; trial < 200; trial++) {
    const [first, ...others] = simulate(random, 10, [0.7, 0.7, 0.7, 0.7]).map((counts, at) => scored(`${at}`, counts));
    const differences = comparePairs(
      others.map((arm) => [arm, first]),
      resampling,
    );
    if (differences.some(({ finding }) => finding !== "within noise")) withWinner++;
  }
  expect(withWinner).toBeLessThanOrEqual(15);
});

test("a real gap is found, and an arm is no different from itself", () => {
  const [good, poor] = simulate(seededRandom("gap"), 86, [0.75, 0.5]).map((counts, at) => scored(`${at}`, counts));
  const [better, worse, same] = comparePairs(
    [
      [good, poor],
      [poor, good],
      [good, good],
    ],
    resampling,
  );
  expect([better.finding, worse.finding]).toEqual(["better", "worse"]);
  expect(same).toMatchObject({ f1: { value: 0, low: 0, high: 0 }, p: 1, finding: "within noise" });
});

test("three documents prove nothing, though the interval excludes 0", () => {
  const arm = (counts) => scored("", [counts, counts, counts]);
  const [{ f1, p, finding }] = comparePairs([[arm({ truePositives: 5 }), arm({ falseNegatives: 5 })]], resampling);
  expect(f1.low).toBe(1);
  expect(p).toBeCloseTo(2 / 2 ** 3, 1);
  expect(finding).toBe("within noise");
});
