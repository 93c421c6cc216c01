import type { Concept } from "../../../ontology/concept.js";
import type { Duration } from "../../../text/day.js";
import { courseOf, type DrugCourse, isStatement, SHORTEST_FULL_LIST, withUse } from "../../../timeline/drug-status.js";
import { type ClinicalEvent, type Source, writtenAt } from "../../../timeline/event.js";
import { type Chart, describeWindow, isWithin, STALE_AFTER } from "../chart.js";
import type { MedicationRule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { doubtAbout, eventsOf, hasNeighbours, isIdle } from "./events-of.js";
import { citing, joinOutcomes, type Outcome, silence } from "./outcome.js";

const DRUGS_SHOWN = 3;

function hasFullList({ tagged }: Source): boolean {
  const listed = tagged.mentions.filter(
    ({ concept, sentence }) =>
      concept?.group === "drug" && /^(discharge )?medications$/.test(tagged.sentences[sentence].section),
  );
  return listed.length >= SHORTEST_FULL_LIST;
}

/** Whether the drug was taken at some time in a window, if its events show that or leave it open. */
function decideUse(
  chart: Chart,
  name: string,
  events: readonly ClinicalEvent[],
  { taken, ended }: DrugCourse,
  window: Duration,
): Outcome | undefined {
  const stated = events.filter(isStatement);
  const timed = (from: readonly ClinicalEvent[], time: typeof writtenAt, ...answers: Answer[]) =>
    from.filter((event) => answers.includes(isWithin(time(event), window, chart)));
  const claimed = withUse(stated, "taking", "listed").filter(
    ({ source }) => !ended.some((other) => other.source === source),
  );
  const sure = claimed.filter((event) => event.use === "taking" || taken.includes(event));
  const past = withUse(stated, "stopped", "past");
  const period = describeWindow(window);
  const used = [...timed(sure, writtenAt, "met"), ...timed(past, ({ time }) => time, "met")];
  if (used.length > 0) return citing("met", `${name} was taken within ${period}`, used);
  const unplaced = [...timed(claimed, writtenAt, "met", "unknown"), ...timed(past, ({ time }) => time, "unknown")];
  if (unplaced.length === 0 || taken.length > 0) return undefined;
  return citing("unknown", `${name} was taken, perhaps within ${period}`, unplaced);
}

/** Whether one drug is being taken, or was at some time in the rule's window. */
function decideDrug(chart: Chart, name: string, events: readonly ClinicalEvent[], { within }: MedicationRule): Outcome {
  const course = courseOf(events);
  const { status, taken, ended, doubt } = course;
  const used = within && doubt?.of !== "all" && decideUse(chart, name, events, course, within);
  if (used) return used;
  if (doubt && !(within && doubt.of === "now")) return citing("unknown", `${name} ${doubt.why}`, doubt.events);
  if (taken.length === 0) return citing("not met", `${name} is stopped or not taken`, ended);
  if (status !== "active" && !within) return citing("not met", `${name} was stopped`, ended.slice(-1));
  const lastSeen = writtenAt(taken[taken.length - 1]);
  const window = within ?? STALE_AFTER;
  if (isWithin(lastSeen, window, chart) !== "met")
    return citing("unknown", `${name} is in no note dated within ${describeWindow(window)}`, taken);
  if (chart.notes.some((note) => note.written.earliest > lastSeen.latest && hasFullList(note)))
    return citing("unknown", `${name} is missing from a later medication list`, taken);
  return citing("met", `${name} is being taken`, taken);
}

export function decideMedication(chart: Chart, rule: MedicationRule): Outcome {
  const { set, count } = rule;
  const isOwn = (event: ClinicalEvent) =>
    event.mention.subject === "patient" && !isIdle(event, set) && hasNeighbours(event, rule);
  const named = new Set<Concept>();
  const doubted: ClinicalEvent[] = [];
  for (const event of eventsOf(chart, set).filter(isOwn)) {
    const { mention, use } = event;
    if (mention.concept && isStatement(event) && (set.has(mention.concept) || mention.negated))
      named.add(mention.concept);
    else if (use === "taking" || use === "listed") doubted.push(event);
  }
  const drugs = [...named].map((concept) => {
    // Of a broader drug only a denial counts: "no anticoagulants" denies warfarin.
    const counts = ({ mention }: ClinicalEvent) => mention.concept === concept && (set.has(concept) || mention.negated);
    const events = chart.eventsOf([concept]).filter(counts).filter(isOwn);
    const decided = decideDrug(chart, concept.name, events, rule);
    return { concept, ...decided, evidence: decided.evidence.slice(-1) };
  });
  const taken = drugs.filter(({ answer }) => answer === "met");
  // "A statin" and "atorvastatin" may be one drug.
  const distinct = taken.filter(({ concept }) => !taken.some((other) => set.isNarrower(other.concept, concept))).length;
  if (distinct >= count) {
    const shown = taken.slice(0, Math.max(count, DRUGS_SHOWN));
    const names = shown.map(({ concept }) => concept.name).join(", ");
    const reason = rule.within ? `took ${names} within ${describeWindow(rule.within)}` : `takes ${names}`;
    return { ...joinOutcomes("met", shown), reason };
  }
  const open = drugs.filter(({ answer }) => answer === "unknown");
  if (taken.length + open.length >= count) return joinOutcomes("unknown", [...taken, ...open]);
  if (taken.length + open.length + doubted.length >= count) {
    return citing("unknown", `${set.name}: ${doubtAbout(doubted[0], set)}`, doubted);
  }
  const ended = drugs.filter(({ answer }) => answer === "not met");
  if (taken.length === 0 && set.isDeniedBy(ended.map(({ concept }) => concept))) return joinOutcomes("not met", ended);
  return silence(count > 1 ? `fewer than ${count} of ${set.name} found` : `no current ${set.name} found`);
}
