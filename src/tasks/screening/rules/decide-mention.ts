import { ASSERTED } from "../../../mapper/assertion/assertion.js";
import type { Concept } from "../../../ontology/concept.js";
import type { Duration } from "../../../text/day.js";
import { ageOf } from "../../../timeline/demographics.js";
import { type ClinicalEvent, newest, writtenAt } from "../../../timeline/event.js";
import { type Chart, describeWindow, isWithin, STALE_AFTER } from "../chart.js";
import type { MentionRule, NamedSet } from "../protocol/protocol.js";
import { asksForActive, isDenialOf, isFirmlyDenied, isOfOneLook, sweepingDenials } from "./denials.js";
import { doubtAbout, eventsOf, hasNeighbours, isIdle, isOnlyNamed, namesOf } from "./events-of.js";
import { citing, type Outcome, outcome, quote, silence } from "./outcome.js";

interface Statements {
  affirmed: ClinicalEvent[];
  doubted: ClinicalEvent[];
  /** Empty unless, between them, they deny the whole set. */
  denied: ClinicalEvent[];
  /** Denials of a kind, a part or a time, which settle nothing. */
  partlyDenied: ClinicalEvent[];
  /** Resolved, where the rule asks for what is not. */
  over: ClinicalEvent[];
}

/** What is this likely to be asserted stands against a denial. */
const OPEN_LIKELIHOOD = 0.3;

const LAST_CHILDBEARING_AGE = 55;

const NOT_DONE = new Set(["planned", "declined", "allergy"]);

function hasStatus({ mention, source, period }: ClinicalEvent, { status }: MentionRule): boolean {
  const start = period.start ?? mention.date;
  const stated = start && start.earliest > source.written.latest ? "planned" : mention.status;
  if (status) return status.includes(stated ?? "active");
  return stated === undefined || !NOT_DONE.has(stated);
}

function gatherStatements(chart: Chart, rule: MentionRule): Statements {
  const { set } = rule;
  const statements: Statements = { affirmed: [], doubted: [], denied: [], partlyDenied: [], over: [] };
  const denials: ClinicalEvent[] = [];
  const sweeping = new Set(sweepingDenials(chart, rule));
  for (const event of [...eventsOf(chart, set), ...sweeping]) {
    const { mention } = event;
    if (!rule.subject.includes(mention.subject) || isIdle(event, set) || !hasNeighbours(event, rule)) continue;
    // Cocaine on a surgeon's swab is no habit.
    if (rule.current && mention.concept?.group === "drug" && (event.likelihoodOf("given") ?? 0) > 0.5) continue;
    if (mention.negated) {
      if (mention.uncertain || mention.inexact || mention.nested) continue;
      if (isFirmlyDenied(event) && isDenialOf(rule, event, chart.timing.courses)) denials.push(event);
      else if (!mention.concept || set.has(mention.concept)) statements.partlyDenied.push(event);
    } else if (mention.status === "resolved" && !hasStatus(event, rule) && !doubtAbout(event, set)) {
      statements.over.push(event);
    } else if (hasStatus(event, rule) && !chart.timing.isIncidental(event)) {
      statements[doubtAbout(event, set) ? "doubted" : "affirmed"].push(event);
    }
  }
  if (denials.some((denial) => sweeping.has(denial))) statements.denied = denials;
  else if (set.isDeniedBy(denials.flatMap(({ mention }) => mention.concept ?? []))) {
    const isWhole = ({ mention: { concept } }: ClinicalEvent) =>
      concept && (set.roots.includes(concept) || set.isBroader(concept));
    statements.denied = denials.filter(isWhole);
  }
  return statements;
}

const follows = (later: ClinicalEvent, earlier: ClinicalEvent) => later.written.latest >= earlier.written.earliest;

function withoutAffirmation({ doubted, denied, partlyDenied }: Statements, rule: MentionRule): Outcome {
  // "Rule out MI", then "MI was ruled out": the denial answers the doubt.
  const mayBeAsserted = (doubt: ClinicalEvent) =>
    isOnlyNamed(doubt) && !doubt.mention.uncertain && (doubt.likelihoodOf(...ASSERTED) ?? 0) >= OPEN_LIKELIHOOD;
  const open = doubted.filter((doubt) => mayBeAsserted(doubt) || !denied.some((denial) => follows(denial, doubt)));
  if (open.length > 0) return citing("unknown", `${rule.set.name}: ${doubtAbout(open[0], rule.set)}`, open);
  if (denied.length > 0) return citing("not met", `${rule.set.name} is denied`, denied);
  if (partlyDenied.length > 0) return silence(`${rule.set.name} is denied only in part, or not firmly`);
  return silence(`no mention of ${rule.set.name}${rule.near ? " with the words asked for" : ""}`);
}

function decideEver(chart: Chart, statements: Statements, rule: MentionRule, when = ""): Outcome {
  const { affirmed, denied } = statements;
  if (affirmed.length === 0) return withoutAffirmation(statements, rule);
  // A past event stands against "none now", but not against "no history of it", and a lasting illness does not just go away.
  const contradicts = (denial: ClinicalEvent, claim: ClinicalEvent) => {
    // "No history of stones", above the diagnosis of a first one.
    if (denial.mention.historical)
      return follows(denial, claim) && !(denial.source === claim.source && chart.timing.isDiagnosedNow(claim));
    if (!rule.set.has(denial.mention.concept ?? rule.set.roots[0])) return false;
    if (denial.source === claim.source) return claim.time === claim.written;
    const { lasts } = chart.timing.courses.of(denial.mention.concept);
    const isLasting = lasts === "lifelong" || lasts === "chronic";
    return follows(denial, claim) && (isLasting ? !isOfOneLook(denial) : asksForActive(rule));
  };
  const conflicts = rule.despiteDenials
    ? []
    : denied.filter((denial) => affirmed.every((claim) => contradicts(denial, claim)));
  if (conflicts.length > 0)
    return citing("unknown", `${rule.set.name} is both stated and denied`, [...affirmed, ...conflicts]);
  return citing("met", `${namesOf(affirmed)} is recorded${when}`, affirmed);
}

const hasEnded = ({ mention, isOver }: ClinicalEvent) => mention.negated || isOver;

/** "The UTI has resolved" ends no other infection. A denial that got this far is of the whole set. */
function ends(ending: ClinicalEvent, claim: ClinicalEvent, set: NamedSet): boolean {
  if (!follows(ending, claim)) return false;
  const [ended, claimed] = [ending.mention.concept, claim.mention.concept];
  if (ending.mention.negated || !ended || !claimed) return true;
  return ended === claimed || set.isNarrower(claimed, ended) || set.isNarrower(ended, claimed);
}

function mayHaveRunOut(event: ClinicalEvent, { timing, now }: Chart): boolean {
  const days = timing.daysLeft(event);
  return days !== undefined && timing.presentAt(event).earliest < now - days;
}

function isPastChildbearing({ mention }: ClinicalEvent, chart: Chart): boolean {
  if (!chart.timing.courses.is(mention.concept, "maternal")) return false;
  const [least = 0] = ageOf(chart).at?.({ earliest: chart.now, latest: chart.now }) ?? [];
  return least > LAST_CHILDBEARING_AGE;
}

function decideCurrent(chart: Chart, statements: Statements, rule: MentionRule): Outcome {
  const { affirmed, denied, partlyDenied } = statements;
  if (affirmed.length === 0) return withoutAffirmation(statements, rule);
  const window = rule.within ?? STALE_AFTER;
  const { timing } = chart;
  const last = newest([...affirmed, ...denied], writtenAt);
  const isOngoing = (event: ClinicalEvent) => timing.isPresent(event);
  // To rule it out takes more than a doubt that it goes on.
  const mayBeOngoing = (event: ClinicalEvent) => isOngoing(event) || !(hasEnded(event) || event.mention.historical);
  const ended = last.filter(hasEnded);
  const ongoing = last.filter(isOngoing);
  const { name } = rule.set;
  if (ongoing.length === 0) {
    if (ended.length === 0) return citing("unknown", `${name} is recorded only as history`, last);
    const endings = [...affirmed, ...denied].filter(hasEnded);
    const unended = affirmed.filter(
      (claim) =>
        mayBeOngoing(claim) &&
        isWithin(writtenAt(claim), window, chart) !== "not met" &&
        (last.includes(claim) || !endings.some((ending) => ends(ending, claim, rule.set))),
    );
    return unended.length > 0
      ? citing("unknown", `${namesOf(unended)} is not said to have ended`, [...unended, ...ended])
      : citing("not met", `${name} has ended or is now denied`, ended);
  }
  if (ended.length > 0 && !rule.despiteDenials)
    return citing("unknown", `${name} is both stated and denied`, [...ongoing, ...ended]);
  const since = partlyDenied.filter((denial) =>
    ongoing.every(({ source }) => denial.source.written.earliest > source.written.latest),
  );
  if (since.length > 0 && !rule.despiteDenials)
    return citing("unknown", `${name} is stated, and later denied in part`, [...ongoing, ...since]);
  const fresh = ongoing.filter((event) => isWithin(writtenAt(event), window, chart) === "met");
  if (fresh.length === 0)
    return citing("unknown", `${name} is in no note dated within ${describeWindow(window)}`, ongoing);
  const lasting = fresh.filter((event) => rule.within || !mayHaveRunOut(event, chart));
  if (lasting.length === 0) return citing("unknown", `${namesOf(fresh)} may have ended by itself`, fresh);
  if (lasting.every((event) => isPastChildbearing(event, chart)))
    return citing("unknown", `${name} is stated of a patient past the age for it`, lasting);
  const endings = lasting.flatMap((event) => timing.endingOf(event) ?? []);
  if (endings.length === lasting.length)
    return outcome("unknown", `${name} may have ended since`, [...lasting.map(quote), endings[0]]);
  // "Smokes a pack a day", copied forward past the note in which he quit.
  const ending = [...affirmed, ...denied]
    .filter(hasEnded)
    .sort((a, b) => a.written.latest - b.written.latest || 0)
    .at(-1);
  const isStaleCopy = (event: ClinicalEvent) =>
    ending && (timing.originalOf(event)?.written.latest ?? Infinity) < ending.written.earliest;
  if (ending && !rule.despiteDenials && lasting.every(isStaleCopy))
    return citing("unknown", `${name} had ended, and is stated since only in copied words`, [ending, ...lasting]);
  return citing("met", `${namesOf(lasting)} is current`, lasting);
}

/** A bare name, such as "Neutropenia", asks for what the patient has, though a lasting illness may be listed as history. */
function decideActive(chart: Chart, statements: Statements, rule: MentionRule): Outcome {
  const { timing } = chart;
  const { affirmed, over } = statements;
  const mayBeOver = (event: ClinicalEvent) =>
    timing.mayBeOver(event) ||
    timing.endingOf(event) !== undefined ||
    mayHaveRunOut(event, chart) ||
    over.some((ending) => ends(ending, event, rule.set));
  const standing = affirmed.filter((event) => !mayBeOver(event));
  if (standing.length > 0 || affirmed.length === 0)
    return decideEver(chart, { ...statements, affirmed: standing }, rule);
  return citing("unknown", `${namesOf(affirmed)} is recorded, but may be over`, [...affirmed, ...over]);
}

/** Whether an undated mention may only restate an event that the record places earlier. */
function mayRestate(event: ClinicalEvent, older: readonly ClinicalEvent[], rule: MentionRule): boolean {
  const { mention } = event;
  if (mention.date || mention.status === "active") return false;
  const isGeneral = mention.concept !== null && rule.set.roots.includes(mention.concept);
  return older.some((other) => isGeneral || other.mention.concept === mention.concept);
}

function decideInWindow(chart: Chart, statements: Statements, rule: MentionRule, window: Duration): Outcome {
  // "Diabetes since 2019" dates an onset, and a disorder may go on long after that.
  const mayGoOn = ({ mention }: ClinicalEvent) =>
    !rule.happenedWithin && mention.concept?.group !== "procedure" && mention.status !== "resolved";
  const timing = (event: ClinicalEvent) => {
    if (rule.happenedWithin) return isWithin(chart.timing.happenedAt(event), window, chart);
    const isListedNow = mayGoOn(event) && event.source.row;
    return isWithin(isListedNow ? writtenAt(event) : chart.timing.heldAt(event), window, chart);
  };
  const { affirmed, doubted, denied } = statements;
  const before = affirmed.filter((event) => timing(event) === "not met");
  const inside = affirmed.filter(
    (event) => timing(event) === "met" && !(rule.happenedWithin && mayRestate(event, before, rule)),
  );
  const period = describeWindow(window);
  if (inside.length > 0) return decideEver(chart, { ...statements, affirmed: inside }, rule, ` within ${period}`);
  // "S/p MI" with no date is the MI that the record dates elsewhere. A bare "MI" might be a new one.
  const isRetold = (event: ClinicalEvent) =>
    event.mention.historical && rule.happenedWithin && mayRestate(event, before, rule) && !event.qualifiers.isRepeat;
  const unplaced = affirmed.filter((event) => timing(event) !== "not met" && !isRetold(event));
  if (unplaced.length > 0)
    return citing("unknown", `${namesOf(unplaced)} is recorded, but may be from before ${period}`, unplaced);
  const isRecent = (event: ClinicalEvent) => isWithin(writtenAt(event), window, chart) !== "not met";
  const rest = withoutAffirmation(
    { ...statements, doubted: doubted.filter((doubt) => timing(doubt) !== "not met"), denied: denied.filter(isRecent) },
    rule,
  );
  if (before.length === 0 || rest.ifAbsent === "unknown") return rest;
  // An event is over, but a condition that was last written down long ago may go on.
  const hasRunOut = (event: ClinicalEvent) => {
    const days = chart.timing.daysLeft(event);
    if (days === undefined || !chart.timing.isLastOfKind(event)) return false;
    const { earliest, latest } = chart.timing.heldAt(event);
    return isWithin({ earliest, latest: latest + days }, window, chart) === "not met";
  };
  const isOver = before.every((event) => !mayGoOn(event) || hasRunOut(event));
  if (!isOver && rest.answer === "not met") return rest;
  const reason = `${namesOf(before)} is recorded only before ${period}`;
  const found = { ...citing(isOver ? "not met" : "unknown", reason, before), restsOnSilence: true };
  // A history would list a later infarction. A hip fracture in 2005 says nothing of other fractures.
  const mayHaveRecurred =
    rest.answer !== "not met" &&
    rule.set.roots.some((root) => chart.timing.courses.is(root, "recurring")) &&
    !before.some((event) => event.source.row || chart.timing.isLastOfKind(event));
  return mayHaveRecurred ? { ...found, answer: "unknown" } : found;
}

function decideByTime(chart: Chart, statements: Statements, rule: MentionRule): Outcome {
  if (rule.current) return decideCurrent(chart, statements, rule);
  const window = rule.happenedWithin ?? rule.within;
  if (window) return decideInWindow(chart, statements, rule, window);
  return (asksForActive(rule) ? decideActive : decideEver)(chart, statements, rule);
}

export function decideMention(chart: Chart, rule: MentionRule): Outcome {
  const statements = gatherStatements(chart, rule);
  const result = decideByTime(chart, statements, rule);
  if (result.answer !== "met") return result;
  const { affirmed } = statements;
  const isAlike = (concept: Concept) => rule.set.has(concept) || rule.set.isBroader(concept);
  const withdrawal = chart.timing.withdrawalOf(affirmed[affirmed.length - 1], isAlike);
  if (!withdrawal) return result;
  return outcome("unknown", `${rule.set.name} may have been withdrawn`, [...result.evidence, withdrawal]);
}
