import type { Chart, Sighting } from "../chart.js";
import { liesIn } from "../interval.js";
import type { MeasurementRule } from "../protocol/protocol.js";
import { intervalOf } from "./judge-value.js";
import { quote } from "./outcome.js";
import type { Result } from "./results.js";

const isAffirmed = ({ mention }: Sighting) =>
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
export function placeStages(chart: Chart, all: Result[], { of, raisedBy, range }: MeasurementRule): Result[] {
  const results = of && all.length > 0 ? ofCancer(chart, all, of) : all;
  const spread = raisedBy && results.length > 0 ? chart.find(raisedBy.has).findLast(isAffirmed) : undefined;
  if (!raisedBy || !spread) return results;
  return results.map((result) => {
    const { written } = result.sighting.source;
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
