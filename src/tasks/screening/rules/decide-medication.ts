import { isListedBeforeAdmission } from "../../../mapper/drugs/read-marks.js";
import { mayTakeNothing, sentenceOfNoDrugs, statesDose } from "../../../mapper/drugs/read-no-drugs.js";
import { isSystemicDose, routeOf } from "../../../mapper/drugs/read-route.js";
import type { Concept } from "../../../ontology/concept.js";
import { groupBy } from "../../../platform/collections.js";
import type { Duration } from "../../../text/day.js";
import { courseOf, type DrugCourse, isStatement, SHORTEST_FULL_LIST, withUse } from "../../../timeline/drug-status.js";
import { timeOfUse } from "../../../timeline/drug-time.js";
import { isFirmlyTaken, isFirmlyUsed, mayHaveEnded } from "../../../timeline/drug-use.js";
import { type ClinicalEvent, type Source, writtenAt } from "../../../timeline/event.js";
import { type Chart, describeWindow, isWithin, STALE_AFTER } from "../chart.js";
import type { MedicationRule, NamedSet } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { doubtAbout, eventsOf, hasNeighbours, isIdle, namesOf } from "./events-of.js";
import { citing, joinOutcomes, type Outcome, outcome, silence } from "./outcome.js";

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
  const timed = (from: readonly ClinicalEvent[], ...answers: Answer[]) =>
    from.filter((event) => answers.includes(isWithin(timeOfUse(event), window, chart)));
  const endedIn = new Set(ended.map(({ source }) => source));
  const isTaken = new Set(taken);
  const claimed = withUse(stated, "taking", "listed", "given").filter(({ source }) => !endedIn.has(source));
  const sure = claimed.filter((event) => event.use !== "listed" || isTaken.has(event));
  const past = withUse(stated, "stopped", "past");
  const period = describeWindow(window);
  const used = timed([...sure, ...past], "met").filter(isFirmlyUsed);
  if (used.length > 0) return citing("met", `${name} was taken within ${period}`, used);
  const unplaced = timed([...claimed, ...past], "met", "unknown");
  const isTakenAsWritten = (event: ClinicalEvent) =>
    isFirmlyTaken(event) && timeOfUse(event).earliest >= event.written.earliest;
  if (unplaced.length === 0 || taken.some(isTakenAsWritten)) return undefined;
  return citing("unknown", `${name} was taken, perhaps within ${period}`, unplaced);
}

/** A hospital stay or a later list may bring drugs that the note does not name, or that the vocabulary lacks. */
function mayAddDrugs({ tagged }: Source): boolean {
  const adding = sentenceOfNoDrugs(tagged)
    ? ["discharge medications"]
    : ["discharge medications", "medications", "course"];
  return tagged.sentences.some(({ section }) => adding.includes(section)) || statesDose(tagged);
}

/** Whether any drug is taken, or may be about to be, by this note or a later one. */
function mayTakeDrugsSince(chart: Chart, { written }: Source, set: NamedSet): boolean {
  const isSince = (source: Source) => source.written.latest >= written.earliest;
  const since = chart
    .find(({ group, types }) => group === "drug" && !types.includes("substance"))
    .filter(({ source, mention }) => isSince(source) && mention.subject === "patient");
  const isOpen = ({ mention: { concept }, use }: ClinicalEvent) =>
    concept && set.has(concept) && use !== "allergy" && use !== "not taken";
  return (
    withUse(since, "taking", "listed", "planned").length > 0 ||
    since.some(isOpen) ||
    chart.notes.filter(isSince).some(mayAddDrugs)
  );
}

/** The newest statement that the patient takes nothing at all, if it still stands. */
function decideNoDrugs(chart: Chart, set: NamedSet): Outcome | undefined {
  // Nobody counts marijuana among their medications.
  if (set.roots.some(({ types }) => types.includes("substance"))) return undefined;
  const source = chart.notes.findLast(({ row, tagged }) => !row && sentenceOfNoDrugs(tagged));
  const sentence = source && sentenceOfNoDrugs(source.tagged);
  if (!sentence || isWithin(source.written, STALE_AFTER, chart) !== "met" || mayTakeDrugsSince(chart, source, set))
    return undefined;
  return outcome("not met", "no medications are taken", [
    { note: source.note, start: sentence.start, end: sentence.end },
  ]);
}

/** A later stop in other words, or under a broader or narrower name: "anticoagulation was stopped", after warfarin. */
function findLaterEnd(chart: Chart, drug: Concept, last: ClinicalEvent, { kinds }: MedicationRule) {
  const isLater = ({ source, mention, use }: ClinicalEvent) =>
    source === last.source
      ? use === "stopped" && mention.sentence > last.mention.sentence
      : source.written.earliest > last.source.written.latest;
  const isEnd = (event: ClinicalEvent) =>
    event.use === "stopped" || event.use === "not taken"
      ? event.mention.concept !== drug && isStatement(event)
      : mayHaveEnded(event);
  const final = chart
    .find((other) => other === drug || kinds.isKindOf(drug, other) || kinds.isKindOf(other, drug))
    .filter((event) => event.mention.subject === "patient" && !event.mention.nested && isLater(event))
    .findLast((event) => event.use === "taking" || isEnd(event));
  return final?.use === "taking" ? undefined : final;
}

/** Why a drug that was firmly taken may be taken no more. */
function doubtAboutNow(chart: Chart, drug: Concept, taken: readonly ClinicalEvent[], rule: MedicationRule) {
  const last = taken[taken.length - 1];
  const lastSeen = writtenAt(last);
  const doubt = (why: string, events = taken) => citing("unknown", `${drug.name} ${why}`, events);
  const window = rule.within ?? STALE_AFTER;
  if (isWithin(lastSeen, window, chart) !== "met") return doubt(`is in no note dated within ${describeWindow(window)}`);
  const isLater = ({ written }: Source) => written.earliest > lastSeen.latest;
  if (chart.notes.some((note) => isLater(note) && (hasFullList(note) || mayTakeNothing(note.tagged))))
    return doubt("is missing from a later medication list");
  if (taken.every(({ mention, source }) => isListedBeforeAdmission(mention, source.tagged)))
    return doubt("was taken before admission, but is not in the current list");
  if (rule.kinds.courseEnd(taken) < chart.now) return doubt("was a short course, which may be over");
  const end = findLaterEnd(chart, drug, last, rule);
  return end && doubt(`may have been stopped since`, [last, end]);
}

/** Whether one drug is being taken, or was at some time in the rule's window. */
function decideDrug(chart: Chart, drug: Concept, events: readonly ClinicalEvent[], rule: MedicationRule): Outcome {
  const { name } = drug;
  const { within } = rule;
  const course = courseOf(events);
  const { status, taken, ended, doubt } = course;
  const used = within && doubt?.of !== "all" && decideUse(chart, name, events, course, within);
  if (used) return used;
  if (doubt && !(within && doubt.of === "now")) return citing("unknown", `${name} ${doubt.why}`, doubt.events);
  if (taken.length === 0) return citing("not met", `${name} is stopped or not taken`, ended);
  if (status !== "active" && !within) return citing("not met", `${name} was stopped`, ended.slice(-1));
  if (!taken.some(isFirmlyTaken)) return citing("unknown", `${name} is named, but not as being taken`, taken);
  return doubtAboutNow(chart, drug, taken, rule) ?? citing("met", `${name} is being taken`, taken);
}

/** The events whose route does not answer the rule. A bare name follows the cream that its note speaks of. */
function findLocalUses(events: readonly ClinicalEvent[], { set, kinds }: MedicationRule): Set<ClinicalEvent> {
  const local = new Set<ClinicalEvent>();
  for (const [{ tagged }, inNote] of groupBy(events, ({ source }) => source)) {
    const stated = inNote.filter(
      ({ mention }) => !kinds.countsFor(set.roots, mention.concept, routeOf(mention, tagged)),
    );
    const drugs = new Set(stated.map(({ mention }) => mention.concept));
    const bare = inNote.filter(
      ({ mention }) => drugs.has(mention.concept) && !mention.negated && !isSystemicDose(mention, tagged),
    );
    for (const event of [...stated, ...bare]) local.add(event);
  }
  return local;
}

export function decideMedication(chart: Chart, rule: MedicationRule): Outcome {
  const { set, count } = rule;
  const isPatients = (event: ClinicalEvent) =>
    event.mention.subject === "patient" && !isIdle(event, set) && hasNeighbours(event, rule);
  const patients = eventsOf(chart, set).filter(isPatients);
  const local = findLocalUses(patients, rule);
  const isOwn = (event: ClinicalEvent) => isPatients(event) && !local.has(event);
  const named = new Set<Concept>();
  const doubted: ClinicalEvent[] = [];
  for (const event of patients.filter(isOwn)) {
    const { mention, use } = event;
    if (mention.concept && isStatement(event) && (set.has(mention.concept) || mention.negated))
      named.add(mention.concept);
    else if (use === "taking" || use === "listed") doubted.push(event);
  }
  const drugs = [...named].map((concept) => {
    // Of a broader drug only a denial counts: "no anticoagulants" denies warfarin.
    const counts = ({ mention }: ClinicalEvent) => mention.concept === concept && (set.has(concept) || mention.negated);
    const events = chart.eventsOf([concept]).filter(counts).filter(isOwn);
    const decided = decideDrug(chart, concept, events, rule);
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
  if (taken.length === 0 && local.size > 0) {
    const shown = citing(
      "unknown",
      `${namesOf([...local])} may not reach the whole body`,
      [...local].slice(-DRUGS_SHOWN),
    );
    return { ...shown, ifAbsent: "not met" };
  }
  const none = rule.within ? undefined : decideNoDrugs(chart, set);
  return none ?? silence(count > 1 ? `fewer than ${count} of ${set.name} found` : `no current ${set.name} found`);
}
