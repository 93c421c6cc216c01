import { expect, test } from "vitest";
import { seededOrder } from "../../../../src/evaluation/split.js";
import { estimateMissed } from "../../../../src/tasks/screening/decisions/audit.js";

test("a small sample of many gives the Clopper-Pearson interval, and a census no doubt", () => {
  const { estimate, low, high } = estimateMissed({ rejected: 1_000_000, checked: 100, missed: 5 });
  expect(estimate).toBe(50_000);
  expect(low / 1e6).toBeCloseTo(0.0164, 4);
  expect(high / 1e6).toBeCloseTo(0.1128, 4);
  expect(estimateMissed({ rejected: 50_000, checked: 100, missed: 0 })).toMatchObject({ low: 0, high: 1809 });
  expect(estimateMissed({ rejected: 40, checked: 40, missed: 3 })).toEqual({ estimate: 3, low: 3, high: 3 });
  expect(estimateMissed({ rejected: 40, checked: 1, missed: 1 })).toMatchObject({ low: 2, high: 40 });
});

test("the interval covers the truth at least about 95% of the time", () => {
  const ids = Array.from({ length: 300 }, (_, at) => String(at));
  const samples = Array.from({ length: 400 }, (_, seed) => seededOrder(ids, String(seed)).slice(0, 100));
  for (const truth of [15, 60, 150]) {
    const covering = samples.filter((sample) => {
      const missed = sample.filter((id) => Number(id) < truth).length;
      const { low, high } = estimateMissed({ rejected: ids.length, checked: sample.length, missed });
      return low <= truth && truth <= high;
    });
    expect(covering.length / samples.length).toBeGreaterThan(0.93);
    expect(covering.length / samples.length).toBeLessThan(0.995);
  }
});
