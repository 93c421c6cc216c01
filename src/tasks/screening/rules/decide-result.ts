import type { TestResult } from "../../../mapper/mention.js";
import type { Concept } from "../../../ontology/concept.js";
import { labOf } from "../../../ontology/labs.js";
import { groupBy } from "../../../platform/collections.js";
import { type Reading, readingsOf } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import { liesIn } from "../interval.js";
import type { ResultRule } from "../protocol/protocol.js";
import { doubtAbout } from "./events-of.js";
import { hasValue, intervalOf } from "./judge-value.js";
import { joinOutcomes, negate, type Outcome, silence } from "./outcome.js";
import { fromResults, inWindow, latestOf, type Result } from "./results.js";

const ANSWERS = { positive: "met", negative: "not met", equivocal: "unknown" } as const;

const plain = (variant: string) =>
  variant
    .toLowerCase()
    .replace(/^(?:del|ex) ?(?=\d)/, "exon")
    .replace(/[^a-z\d]/g, "");

/** A number stands for a result where the test's normal range starts at nothing, as with "ER 95%". */
function resultOf({ measurement, event: { mention } }: Reading): TestResult | undefined {
  const normal = mention.concept && labOf(mention.concept)?.normal;
  if (measurement.result || !hasValue(measurement) || measurement.unit === undefined || normal?.low !== 0)
    return measurement.result;
  const negative = intervalOf({ low: undefined, high: measurement.reference?.high ?? normal.high });
  // "Below 1%" is under a threshold of 1%.
  if (measurement.exclusive && measurement.high !== undefined && measurement.high <= Math.ceil(negative.high))
    return "negative";
  return ({ met: "negative", "not met": "positive", unknown: "equivocal" } as const)[
    liesIn(intervalOf(measurement), negative)
  ];
}

/** `met` stands for positive. */
function judge(reading: Reading, { set, variant: wanted }: ResultRule): Result[] {
  const { mention } = reading.event;
  const { variant } = reading.measurement;
  const result = resultOf(reading);
  if (!result) return [];
  const reason = `${[mention.concept?.name ?? set.name, variant].join(" ").trim()} is ${result}`;
  const unknown = (why: string): Result[] => [{ ...reading, answer: "unknown", reason: `${reason}, but ${why}` }];
  const isWanted = (name: string) => variant !== undefined && plain(variant).includes(plain(name));
  // What is negative for hormone receptors is so for each.
  const doubt =
    result === "negative" && !mention.uncertain && !mention.inexact ? undefined : doubtAbout(reading.event, set);
  if (doubt) return unknown(doubt);
  if (result === "positive" && wanted && !wanted.some(isWanted))
    return unknown(`not said to be ${wanted.join(" or ")}`);
  if (result === "negative" && variant && !wanted?.every(isWanted)) return unknown("that leaves other variants open");
  return [{ ...reading, answer: ANSWERS[result], reason }];
}

/** A test may turn positive, but a later negative does not undo a positive: it may be of another specimen. */
function decideTest(results: readonly Result[], name: string): Outcome {
  const positive = results.filter(({ answer }) => answer === "met");
  const negative = results.filter(({ answer }) => answer === "not met");
  const conflicts = latestOf([...positive, ...negative]).filter(({ answer }) => answer === "not met");
  if (positive.length > 0) {
    return conflicts.length > 0
      ? fromResults("unknown", [...positive, ...conflicts], `${name} is both positive and negative`)
      : fromResults("met", positive);
  }
  const open = latestOf(results).filter(
    ({ answer, measurement }) => answer === "unknown" && measurement.result !== "negative",
  );
  return negative.length > 0 && open.length === 0
    ? fromResults("not met", negative)
    : fromResults("unknown", open.length > 0 ? open : results);
}

/** Positive if any of the set's tests is, and negative if all are. */
function decidePositive(chart: Chart, rule: ResultRule): Outcome {
  const { set, within } = rule;
  const judged = chart.about(set).flatMap((event) => readingsOf(event).flatMap((reading) => judge(reading, rule)));
  if (judged.length === 0) return silence(`no result of ${set.name} found`);
  const results = inWindow(chart, judged, set.name, within);
  const byTest = groupBy(results, ({ event }) => event.mention.concept);
  const tests = [...byTest].map(([concept, own]) => ({ concept, ...decideTest(own, concept?.name ?? set.name) }));
  const having = (answer: Outcome["answer"]) => tests.filter((test) => test.answer === answer);

  if (having("met").length > 0) return joinOutcomes("met", having("met"));
  if (having("unknown").length > 0) return joinOutcomes("unknown", having("unknown"));
  const denied = tests.flatMap(({ concept }) => concept ?? []);
  const parts = (): Concept[] => set.concepts().filter((concept) => !set.roots.includes(concept));
  const isWhole =
    set.isDeniedBy(denied) ||
    (set.roots.length === 1 && parts().length > 0 && parts().every((part) => denied.includes(part)));
  if (isWhole) return joinOutcomes("not met", tests);
  const partial = joinOutcomes("unknown", tests);
  return { ...partial, ifAbsent: "not met", reason: `${partial.reason}; the rest of ${set.name} has no result` };
}

export function decideResult(chart: Chart, rule: ResultRule): Outcome {
  const positive = decidePositive(chart, rule);
  if (rule.is === "positive") return positive;
  // A test that was never done is not negative.
  return positive.answer === "unknown" ? positive : negate(positive);
}
