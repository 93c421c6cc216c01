import type { Concept } from "../../../ontology/concept.js";
import { append } from "../../../platform/collections.js";
import type { Chart, Sighting } from "../chart.js";
import type { MedicationRule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { decideDrug } from "./decide-drug.js";
import { citing, joinOutcomes, type Outcome, silence } from "./outcome.js";
import { doubtAbout, hasNeighbours, isIdle, sightingsOf } from "./sightings.js";
import { stanceOf } from "./stance-of.js";
import { describeWindow } from "./timing.js";

const DRUGS_SHOWN = 3;
export function decideMedication(chart: Chart, rule: MedicationRule): Outcome {
  const { set, count } = rule;
  const byDrug = new Map<Concept, Sighting[]>();
  const doubted: Sighting[] = [];
  for (const sighting of sightingsOf(chart, set)) {
    const { mention } = sighting;
    const stance = stanceOf(sighting);
    if (mention.subject !== "patient" || !stance || isIdle(sighting, set) || !hasNeighbours(sighting, rule)) continue;
    const mayHaveStopped = stance === "stopped" && mention.uncertain && mention.concept && set.has(mention.concept);
    if (!mention.concept || (doubtAbout(mention, set) && !mention.negated && !mayHaveStopped)) {
      if (stance === "taking" || stance === "listed") doubted.push(sighting);
    } else append(byDrug, mention.concept, sighting);
  }
  const drugs = [...byDrug].map(([concept, sightings]) => ({
    concept,
    ...decideDrug(chart, concept.name, sightings, rule),
  }));
  const joined = (answer: Answer, parts: readonly Outcome[]) =>
    joinOutcomes(
      answer,
      parts.map((part) => ({ ...part, evidence: part.evidence.slice(-1) })),
    );
  const taken = drugs.filter(({ answer }) => answer === "met");
  // "A statin" and "atorvastatin" may be one drug.
  const distinct = taken.filter(({ concept }) => !taken.some((other) => set.isNarrower(other.concept, concept))).length;
  if (distinct >= count) {
    const shown = taken.slice(0, Math.max(count, DRUGS_SHOWN));
    const names = shown.map(({ concept }) => concept.name).join(", ");
    return {
      ...joined("met", shown),
      reason: rule.within ? `took ${names} within ${describeWindow(rule.within)}` : `takes ${names}`,
    };
  }
  const open = drugs.filter(({ answer }) => answer === "unknown");
  if (taken.length + open.length >= count) return joined("unknown", [...taken, ...open]);
  if (taken.length + open.length + doubted.length >= count) {
    return citing("unknown", `${set.name}: ${doubtAbout(doubted[0].mention, set)}`, doubted);
  }
  const ended = drugs.filter(({ answer }) => answer === "not met");
  if (taken.length === 0 && set.isDeniedBy(ended.map(({ concept }) => concept))) return joined("not met", ended);
  return silence(count > 1 ? `fewer than ${count} of ${set.name} found` : `no current ${set.name} found`);
}
