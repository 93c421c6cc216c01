import type { Measurement } from "../../../mapper/mention.js";
import { type ClinicalEvent, type Reading, readingsOf } from "../../../timeline/event.js";
import { type Chart, isWithin } from "../chart.js";
import { liesIn } from "../interval.js";
import type { MeasurementRule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { computeValues } from "./compute-values.js";
import { doubtAbout } from "./events-of.js";
import { hasValue, intervalOf, intervalOfFlag, judgeValue } from "./judge-value.js";
import { OPPOSITE, type Outcome, outcome, quote, silence } from "./outcome.js";
import { fromResults, inWindow, latestOf, mayBeLatest, type Result, timeOf } from "./results.js";
import { findUnreadResult } from "./unread-results.js";

const isAffirmed = ({ mention }: ClinicalEvent) =>
  mention.subject === "patient" && !mention.negated && !mention.hypothetical;

/** Leaves out the stages of other cancers. One that names no site counts where the patient has no other cancer. */
function ofCancer(chart: Chart, results: Result[], { set, isSited }: NonNullable<MeasurementRule["of"]>): Result[] {
  const cancers = chart.find((concept) => set.has(concept) || isSited(concept)).filter(isAffirmed);
  const own = cancers.filter(({ mention }) => mention.concept && set.has(mention.concept));
  const hasOther = cancers.some(
    ({ mention: { concept, nested } }) => concept && !nested && !set.has(concept) && !set.isBroader(concept),
  );
  return results.flatMap((result) => {
    const { of } = result.measurement;
    if (of && !set.isBroader(of)) return set.has(of) ? result : [];
    if (own.length === 0 || hasOther)
      return { ...result, answer: "unknown", reason: `the stage may not be that of ${set.name}` };
    return { ...result, evidence: [quote(own[own.length - 1]), ...result.evidence] };
  });
}

/** Ties the results of a rule on stage to its cancer, and doubts those that a metastasis may have overtaken. */
function placeStages(chart: Chart, all: Result[], { of, raisedBy, range }: MeasurementRule): Result[] {
  const results = of && all.length > 0 ? ofCancer(chart, all, of) : all;
  const spread = raisedBy && results.length > 0 ? chart.find(raisedBy.has).findLast(isAffirmed) : undefined;
  if (!raisedBy || !spread) return results;
  return results.map((result) => {
    const { written } = result.event.source;
    // Beside a stage, "metastatic" is often said of the nodes, so there it only keeps a patient from being ruled out.
    const follows =
      result.answer === "met"
        ? spread.source.written.earliest > written.latest
        : spread.source.written.latest >= written.earliest;
    const raised = liesIn({ ...intervalOf(result.measurement), high: raisedBy.top }, range);
    if (!follows || raised === result.answer || result.answer === "unknown") return result;
    const reason = `${result.reason}, but ${spread.mention.concept?.name ?? "a metastasis"} is recorded`;
    return { ...result, answer: "unknown", reason, evidence: [...result.evidence, quote(spread)] };
  });
}

function judge(reading: Reading, rule: MeasurementRule): Result {
  const doubt = doubtAbout(reading.event, rule.set);
  const [answer, reason] = doubt ? (["unknown", `${rule.set.name}: ${doubt}`] as const) : judgeValue(reading, rule);
  const result = { ...reading, time: timeOf(reading), answer, reason };
  // One value settles these, whatever follows it.
  const isSettled = answer === "unknown" || (rule.which !== "latest" && (rule.which === "any") === (answer === "met"));
  const differs = (measurement: Measurement) => judgeValue({ ...reading, measurement }, rule)[0] !== answer;
  return !isSettled && reading.measurement.perhaps?.some(differs)
    ? { ...result, answer: "unknown", reason: `${reason}, but the rest of its sentence may change that` }
    : result;
}

function decideLatest(results: readonly Result[], { set: { name }, range, relativeTo }: MeasurementRule): Outcome {
  // Each cancer has a latest stage of its own.
  const cancers = new Set(results.flatMap(({ measurement }) => measurement.of ?? []));
  const last = [...(cancers.size > 1 ? cancers : [undefined])].flatMap((cancer) =>
    mayBeLatest(results.filter(({ measurement }) => !cancer || (measurement.of ?? cancer) === cancer)),
  );
  const decidedAt = last.findLastIndex(({ answer }) => answer !== "unknown");
  const decided: Result | undefined = last[decidedAt];
  // Beside a value, words count only where they come after it and say otherwise: "creatinine has normalized".
  function speaksAgainst(result: Result, at: number): boolean {
    if (!decided || result.measurement.flag !== "normal" || at <= decidedAt || relativeTo) return false;
    const normal = intervalOfFlag(result);
    const answer = liesIn(normal, range);
    const wasAbnormal = liesIn(intervalOf(decided.measurement), normal) === "not met";
    return answer === OPPOSITE[decided.answer] || (answer === "unknown" && wasAbnormal);
  }
  const valued = last.filter(
    (result, at) =>
      !decided || result.answer !== "unknown" || hasValue(result.measurement) || speaksAgainst(result, at),
  );
  const isAgreed = valued.every(({ answer }) => answer === valued[0].answer);
  if (!isAgreed) return fromResults("unknown", valued, `the values of ${name} that could be the latest disagree`);
  const isPast = valued.every(
    ({ time, event, measurement }) =>
      measurement.timing === "past" || (event.mention.historical && time.earliest === -Infinity),
  );
  return isPast
    ? fromResults("unknown", valued, `${name} has only an undated past value`)
    : fromResults(valued[0].answer, valued);
}

function decideBy(chart: Chart, all: Result[], rule: MeasurementRule): Outcome {
  const { set, within, which } = rule;
  const atRest = all.filter(({ measurement }) => !measurement.provoked);
  if (atRest.length === 0) return fromResults("unknown", all, `${set.name} was not measured at rest`);
  const results = inWindow(chart, atRest, set.name, within);
  if (which === "latest") return decideLatest(results, rule);
  const order: Answer[] = which === "any" ? ["met", "unknown", "not met"] : ["not met", "unknown", "met"];
  const answer = order.find((candidate) => results.some((result) => result.answer === candidate)) ?? "unknown";
  const deciding = results.filter((result) => result.answer === answer);
  return { ...fromResults(answer, deciding), restsOnSilence: answer === order[2] };
}

export function decideMeasurement(chart: Chart, rule: MeasurementRule): Outcome {
  const { set, within, which } = rule;
  const judged = chart.find(set.has).flatMap((event) => readingsOf(event).map((reading) => judge(reading, rule)));
  const stated = placeStages(chart, judged, rule);
  const values = stated.filter(
    ({ measurement, time }) => hasValue(measurement) && (!within || isWithin(time, within, chart) !== "not met"),
  );
  const lastStated = values.reduce((latest, { time }) => Math.max(latest, time.latest), -Infinity);
  const computed = computeValues(chart, set, lastStated).map(({ method, ...reading }): Result => {
    const [answer, reason] = judgeValue(reading, rule);
    return { ...reading, time: timeOf(reading), answer, reason: `${reason} (computed ${method})` };
  });
  if (stated.length + computed.length === 0) return silence(`no value of ${set.name} found`);
  if (values.length === 0) return decideBy(chart, [...stated, ...computed], rule);
  const decided = decideBy(chart, stated, rule);
  const unread = which === "latest" && decided.answer !== "unknown" && findUnreadResult(chart, set, stated);
  if (unread) {
    const reason = `${decided.reason}, but a later note speaks of ${set.name} with no value that can be read`;
    return outcome("unknown", reason, [...decided.evidence, quote(unread)]);
  }
  // A stated value is never replaced by a computed one, but it is stale if newer inputs say otherwise.
  const against = which === "latest" ? latestOf(computed).filter(({ answer }) => answer !== decided.answer) : [];
  if (against.length === 0 || decided.answer === "unknown") return decided;
  return fromResults("unknown", [...latestOf(values), ...against], `${decided.reason}, but later ${against[0].reason}`);
}
