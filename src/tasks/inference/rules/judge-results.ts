import type { Measurement, TaggedNote } from "../../../mapper/mention.js";
import type { WrittenValue } from "../../../mapper/values/read-value.js";
import { toMeasurement } from "../../../mapper/values/to-measurement.js";
import { starterId } from "../../../ontology/concept.js";
import { type Lab, labOf } from "../../../ontology/labs.js";
import { splitCell } from "../../../platform/tables/read-data-table.js";
import { readRules } from "../../../text/load-phrase-table.js";
import { liesIn } from "../../screening/interval.js";
import { hasValue, intervalOf } from "../../screening/rules/judge-value.js";
import { compareIntervals, isOwn, type Judgement, labelOf, type Premise } from "./premise.js";

/** A row of ontology/rules/abnormal-values.tsv, which explains it. The condition and tests are ids. */
export interface AbnormalValue {
  condition: string;
  tests: string[];
  side: "high" | "low";
  limits?: { present: number; absent: number };
}

export function readAbnormalValues(): AbnormalValue[] {
  return readRules<"condition" | "tests" | "side" | "present" | "absent">("abnormal-values.tsv").map((row) => ({
    condition: starterId(row.condition),
    tests: splitCell(row.tests).map(starterId),
    side: row.side as AbnormalValue["side"],
    limits: row.present ? { present: Number(row.present), absent: Number(row.absent) } : undefined,
  }));
}

/** The results that one mention of a test has, oldest first. */
interface Series {
  lab: Lab;
  results: Measurement[];
}

export function findSeries({ mentions }: TaggedNote, tests: readonly string[]): Series[] {
  return mentions.flatMap((mention) => {
    const { concept, measurements = [] } = mention;
    const lab = concept?.codes.some((code) => tests.includes(code)) && isOwn(mention) && labOf(concept);
    const results = measurements.filter(({ goal }) => !goal);
    return lab && results.length > 0 ? { lab, results } : [];
  });
}

const eachResult = (series: Series[], judge: (result: Measurement, lab: Lab) => Judgement["label"]): Judgement[] =>
  series.flatMap(({ lab, results }) => results.map((result) => ({ label: judge(result, lab), spans: [result] })));

/** Whether a result is abnormal on one side: by a condition's own limits, a printed range, its flag, or the usual range. */
function isBeyond(result: Measurement, lab: Lab, { side, limits }: Pick<AbnormalValue, "side" | "limits">) {
  const { flag, reference, unit } = result;
  if (flag && !limits && !reference) return flag === side;
  const normal = reference?.[side] ?? lab.normal?.[side];
  if (!hasValue(result) || unit === undefined) return undefined;
  const against = (limit?: number) =>
    limit !== undefined &&
    liesIn(intervalOf(result), intervalOf({ [side === "high" ? "low" : "high"]: limit, exclusive: true }));
  if (against(limits?.present ?? normal) === "met") return true;
  return against(limits?.absent ?? normal) === "not met" ? false : undefined;
}

export function judgeAbnormal(series: Series[], sides: Pick<AbnormalValue, "side" | "limits">[]): Judgement[] {
  return eachResult(series, (result, lab) => {
    const answers = sides.map((side) => isBeyond(result, lab, side));
    return answers.includes(true) || !answers.includes(undefined) ? labelOf(answers.includes(true)) : undefined;
  });
}

/** `codes` are those of a condition such as hypokalemia. */
export function judgeCondition(premise: Premise, codes: readonly string[], conditions: AbnormalValue[]): Judgement[] {
  const rows = conditions.filter(({ condition }) => codes.includes(condition));
  if (rows.length === 0) return [];
  const tagged = premise.tagged();
  const measured = rows.flatMap((row) => judgeAbnormal(findSeries(tagged, row.tests), [row]));
  // A treated condition has normal results, so what the premise says in words has to agree.
  const stated = tagged.mentions
    .filter((mention) => premise.isKindOf(mention, codes))
    .filter(({ negated, concept }) => !negated || codes.includes(concept?.id ?? ""))
    .map((mention) => ({ label: labelOf(!mention.negated), spans: [mention] }));
  return measured.length > 0 ? [...measured, ...stated] : [];
}

export function judgeThreshold(series: Series[], value: WrittenValue): Judgement[] {
  return eachResult(series, (result, lab) => {
    const claimed = toMeasurement(lab, value, result);
    // Two numbers whose unit is unsure are both as written, and so can be compared.
    const isComparable = claimed && hasValue(claimed) && hasValue(result) && claimed.unit === result.unit;
    return isComparable ? compareIntervals(intervalOf(result), intervalOf(claimed)) : undefined;
  });
}

/** `direction` is 1 for a rise and -1 for a fall. A series that goes both ways settles neither. */
export function judgeTrend(series: Series[], direction: number): Judgement[] {
  return series.flatMap(({ results: all }) => {
    const results = all.filter(hasValue);
    if (results.length < 2) return [];
    const steps = results.slice(1).map(({ low = -Infinity, high = Infinity, unit }, at) => {
      const { low: from = -Infinity, high: to = Infinity, unit: earlierUnit } = results[at];
      return unit === earlierUnit ? Number(low > to) - Number(high < from) : 0;
    });
    const isSteady = steps.every((step) => step !== 0 && step === steps[0]);
    return { label: isSteady ? labelOf(steps[0] === direction) : undefined, spans: results };
  });
}
