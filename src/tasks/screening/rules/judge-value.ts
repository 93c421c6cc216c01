import type { Measurement } from "../../../mapper/mention.js";
import { starterId } from "../../../ontology/concept.js";
import { labOf } from "../../../ontology/labs.js";
import { readRules } from "../../../text/load-phrase-table.js";
import type { Reading } from "../../../timeline/event.js";
import { describeInterval, type Interval, liesIn } from "../interval.js";
import type { MeasurementRule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";

const VERBS = { met: "is", "not met": "is not", unknown: "may or may not be" };

export function intervalOf(value: Pick<Measurement, "low" | "high" | "exclusive">): Interval {
  const { low = -Infinity, high = Infinity, exclusive = false } = value;
  const [lowOpen, highOpen] = [exclusive && value.low !== undefined, exclusive && value.high !== undefined];
  return { low, high, lowOpen, highOpen };
}

export const hasValue = ({ low, high }: Measurement) => low !== undefined || high !== undefined;

/** A value with no unit, as it would be by each that it could be in. */
function inEachUnit(reading: Reading): Reading[] {
  const { concept } = reading.event.mention;
  const unit = concept ? labOf(concept)?.units[0].name : undefined;
  const { possible = [], ...rest } = reading.measurement;
  if (unit === undefined) return [];
  return possible.map((value) => ({ ...reading, measurement: { ...rest, ...value, unit, reference: undefined } }));
}

/** The values that "normal", "high" or "low" leaves open, by the vocabulary's range. */
export function intervalOfFlag({ measurement: { flag }, event: { mention } }: Reading): Interval {
  const normal = mention.concept ? labOf(mention.concept)?.normal : undefined;
  const worded = { normal, high: { low: normal?.high, exclusive: true }, low: { high: normal?.low, exclusive: true } };
  return intervalOf((flag && worded[flag]) ?? {});
}

function compare(shown: string, value: Interval, range: Interval, limits = describeInterval(range)): [Answer, string] {
  const answer = liesIn(value, range);
  return [answer, `${shown} ${VERBS[answer]} ${/^[a-z]/.test(limits) ? "" : "within "}${limits}`];
}

function rangeFor({ reference }: Measurement, { abnormal, range }: MeasurementRule): Interval {
  const limit = abnormal && reference?.[abnormal];
  if (limit === undefined) return range;
  return intervalOf(abnormal === "high" ? { low: limit, exclusive: true } : { high: limit, exclusive: true });
}

/** The lowest and highest upper limit of normal that laboratories print, by a test's id. */
const USUAL_UPPER_LIMITS = new Map(
  readRules("upper-limits.tsv").map(({ test, lowest, highest }) => [
    starterId(test),
    [Number(lowest), Number(highest)],
  ]),
);

/** Against a multiple of the limit of normal, "normal" and "elevated" say something even with no value. */
function judgeMultiple(reading: Reading, rule: MeasurementRule, side: "high" | "low", shown: string) {
  const { measurement, event } = reading;
  const { concept } = event.mention;
  const { flag, reference } = measurement;
  const own = reference?.[side];
  const limit = own || (concept && labOf(concept)?.normal?.[side]);
  if (!limit) return undefined;
  const name = side === "high" ? "ULN" : "LLN";
  const multiples = `${describeInterval(rule.range)} x ${name}`;
  function times(normal: number): Interval {
    const scaled = (multiple: number) => Number((multiple * normal).toPrecision(6));
    return { ...rule.range, low: scaled(rule.range.low), high: scaled(rule.range.high) };
  }
  const limits = `${multiples} (${name} ${limit}, from ${own ? "the record's own range" : "the vocabulary's range"})`;
  if (!hasValue(measurement))
    return flag && compare(`${concept?.name} reported as ${flag}`, intervalOfFlag(reading), times(limit), limits);
  const value = intervalOf(measurement);
  const judged = compare(shown, value, times(limit), limits);
  const usual = own || side === "low" ? [] : (concept?.codes.flatMap((id) => USUAL_UPPER_LIMITS.get(id) ?? []) ?? []);
  if (usual.every((other) => liesIn(value, times(other)) === judged[0])) return judged;
  const why = `the record gives no range, and laboratories' ${name} runs from ${usual.join(" to ")}`;
  return ["unknown", `${shown} ${VERBS.unknown} ${multiples}: ${why}`] satisfies [Answer, string];
}

/** Whether one reading lies within a rule's limits, and why. */
export function judgeValue(reading: Reading, rule: MeasurementRule): [Answer, string] {
  const { measurement } = reading;
  const { flag, unit, levels, result } = measurement;
  const { name } = rule.set;
  const value = intervalOf(measurement);
  if (levels) {
    const bound = measurement.low === undefined ? "up to " : measurement.high === undefined ? "from " : "";
    return compare(`${name} ${bound}${levels.join(" to ")}`, value, rule.range, rule.levels);
  }
  if (rule.abnormal && flag && !measurement.reference)
    return [flag === rule.abnormal ? "met" : "not met", `${name} is reported as ${flag}`];
  if (hasValue(measurement) && unit === undefined) {
    const answers = inEachUnit(reading).map((each) => judgeValue(each, rule));
    const isAgreed = answers.length > 0 && answers.every(([answer]) => answer === answers[0][0]);
    const unitless = `${describeInterval(value)} has no unit`;
    return isAgreed
      ? [answers[0][0], `${unitless}, but in any that it could be in, ${answers.map(([, why]) => why).join(" and ")}`]
      : ["unknown", `${unitless}, and could be in more than one`];
  }
  const shown = `${describeInterval(value)} ${unit}`.trim();
  const multiple = rule.relativeTo && judgeMultiple(reading, rule, rule.relativeTo, shown);
  if (multiple) return multiple;
  if (hasValue(measurement) && !rule.relativeTo) return compare(shown, value, rangeFor(measurement, rule));
  const { concept } = reading.event.mention;
  const lab = concept ? labOf(concept) : undefined;
  // A negative stain is one under its threshold, 1% for PD-L1.
  if (result === "negative" && lab?.normal && lab.units[0].name === "%")
    return compare(`${name} reported as negative`, intervalOf(lab.normal), rule.range);
  const said = flag ?? result;
  return [
    "unknown",
    said ? `${name} is reported as ${said}, with no value` : `${name} has a result that cannot be read`,
  ];
}
