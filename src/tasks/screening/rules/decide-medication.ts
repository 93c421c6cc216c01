import type { Concept } from "../../../ontology/concept.js";
import { append } from "../../../platform/collections.js";
import { SHORTEST_FULL_LIST, type Stance, weighStances } from "../../../timeline/drug-status.js";
import { type ClinicalEvent, newest, type Source, writtenAt } from "../../../timeline/event.js";
import { type Chart, isWithin } from "../chart.js";
import type { MedicationRule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { doubtAbout, eventsOf, hasNeighbours, isIdle } from "./events-of.js";
import { citing, joinOutcomes, type Outcome, silence } from "./outcome.js";
import { describeWindow, STALE_AFTER } from "./timing.js";

const stanceOf = ({ use }: ClinicalEvent): Stance | undefined =>
  use === "allergy" || use === "not taken" ? "not taking" : use === "planned" ? undefined : use;

function hasFullList({ tagged }: Source): boolean {
  const listed = tagged.mentions.filter(
    ({ concept, sentence }) =>
      concept?.group === "drug" && /^(discharge )?medications$/.test(tagged.sentences[sentence].section),
  );
  return listed.length >= SHORTEST_FULL_LIST;
}

/** Whether one drug is being taken, or was at some time in the rule's window. */
function decideDrug(chart: Chart, name: string, events: readonly ClinicalEvent[], { within }: MedicationRule): Outcome {
  const having = (from: readonly ClinicalEvent[], ...stances: ReturnType<typeof stanceOf>[]) =>
    from.filter((event) => stances.includes(stanceOf(event)));
  const stated = events.filter((event) => stanceOf(event) !== "named");
  if (stated.length === 0) return citing("unknown", `${name} is named, but not as being taken`, events);
  const last = newest(stated, writtenAt);
  const { ended, taken, final } = weighStances(last, stanceOf);
  const open = events.filter((event) => event.source.row?.isOpenOrder && !last.includes(event));
  if (open.length > 0 && ended.some(({ source }) => source.row))
    return citing("unknown", `${name} has both an open order and a stopped one`, [...open, ...ended]);
  const stop = (reason: string, cited: readonly ClinicalEvent[]) =>
    ended.every((event) => event.mention.uncertain || event.qualifiers.isPartialStop)
      ? citing("unknown", `${name} may be stopped only in part, or not at all`, cited)
      : citing("not met", `${name} ${reason}`, cited);
  const isAllergic = events.some(({ mention }) => mention.status === "allergy");
  const window = within ?? STALE_AFTER;
  const period = describeWindow(window);

  if (isAllergic && taken.length > 0) {
    return citing("unknown", `${name} is both taken and listed as an allergy`, having(events, "taking", "not taking"));
  }
  if (within) {
    const isUnopposed = ({ source }: ClinicalEvent) => !ended.some((other) => other.source === source);
    const claimed = having(events, "taking", "listed").filter(isUnopposed);
    const past = having(events, "stopped", "past");
    const timed = (from: readonly ClinicalEvent[], time: typeof writtenAt, ...answers: Answer[]) =>
      from.filter((event) => answers.includes(isWithin(time(event), within, chart)));
    const sure = events.filter((event) => (stanceOf(event) === "taking" ? isUnopposed(event) : taken.includes(event)));
    const used = [...timed(sure, writtenAt, "met"), ...timed(past, ({ time }) => time, "met")];
    if (used.length > 0) return citing("met", `${name} was taken within ${period}`, used);
    const unplaced = [...timed(claimed, writtenAt, "met", "unknown"), ...timed(past, ({ time }) => time, "unknown")];
    if (unplaced.length > 0 && taken.length === 0)
      return citing("unknown", `${name} was taken, perhaps within ${period}`, unplaced);
  }
  if (taken.length === 0) {
    return ended.length > 0
      ? stop("is stopped or not taken", ended)
      : citing("unknown", `${name} is recorded only as past`, last);
  }
  if (final && ended.length > 0) {
    const isSequence =
      last.every(({ source }) => source === final.source) && having(ended, "stopped").length === ended.length;
    if (!isSequence) return citing("unknown", `${name} is both listed and not taken`, [...taken, ...ended]);
    if (ended.includes(final) && !within) return stop("was stopped", [final]);
  }
  if (isWithin(writtenAt(taken[taken.length - 1]), window, chart) !== "met") {
    return citing("unknown", `${name} is in no note dated within ${period}`, taken);
  }
  const lastSeen = writtenAt(taken[taken.length - 1]).latest;
  if (chart.notes.some((note) => note.written.earliest > lastSeen && hasFullList(note))) {
    return citing("unknown", `${name} is missing from a later medication list`, taken);
  }
  return citing("met", `${name} is being taken`, taken);
}

const DRUGS_SHOWN = 3;
export function decideMedication(chart: Chart, rule: MedicationRule): Outcome {
  const { set, count } = rule;
  const byDrug = new Map<Concept, ClinicalEvent[]>();
  const doubted: ClinicalEvent[] = [];
  for (const event of eventsOf(chart, set)) {
    const { mention } = event;
    const stance = stanceOf(event);
    if (mention.subject !== "patient" || !stance || isIdle(event, set) || !hasNeighbours(event, rule)) continue;
    const mayHaveStopped = stance === "stopped" && mention.uncertain && mention.concept && set.has(mention.concept);
    if (!mention.concept || (doubtAbout(mention, set) && !mention.negated && !mayHaveStopped)) {
      if (stance === "taking" || stance === "listed") doubted.push(event);
    } else append(byDrug, mention.concept, event);
  }
  const drugs = [...byDrug].map(([concept, events]) => ({
    concept,
    ...decideDrug(chart, concept.name, events, rule),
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
