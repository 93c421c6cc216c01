// Whether a denial reaches as far as a rule asks: clean pin sites deny no HIV, and a clear film no past fracture.

import { findCue, OWN_PHRASE } from "../../../mapper/mention.js";
import { type Denial, readDenial } from "../../../mapper/read-denial.js";
import type { Concept } from "../../../ontology/concept.js";
import { cached } from "../../../platform/collections.js";
import type { Courses } from "../../../timeline/courses.js";
import type { ClinicalEvent } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { MentionRule, NamedSet } from "../protocol/protocol.js";

const LIKELIER_THAN_NOT = 0.5;

export const asksForActive = ({ status }: MentionRule): boolean => status?.length === 1 && status[0] === "active";

/** A cue's reach is a guess ("no fever, and her asthma is quiet"), though less so when it touches the term. */
export function isFirmlyDenied(event: ClinicalEvent): boolean {
  const { subject, start } = event.mention;
  const cue = findCue(event.mention, "negated");
  // "Afebrile" holds its own cue.
  if (subject !== "patient" || cue?.start === start) return true;
  return cue?.end === start - 1 ? (event.likelihoodOf("denied") ?? 1) > LIKELIER_THAN_NOT : event.firmlyMeans("denied");
}

export const isOfOneLook = ({ mention, source }: ClinicalEvent): boolean =>
  !source.row && readDenial(mention, source.tagged).basis === "look";

/** Whether it covers the time that the rule asks about. */
function coversTime(denial: Denial, concept: Concept, rule: MentionRule, courses: Courses): boolean {
  const { lasts, substance } = courses.of(concept);
  const asksOfNow = rule.current || asksForActive(rule);
  if (denial.isOfOccasion) return false;
  if (denial.basis === "look") {
    // What is lifelong would have shown, and what comes and goes need not have.
    if (courses.is(concept, "flaring")) return false;
    return rule.current || lasts === "lifelong" || (asksOfNow && lasts !== "chronic");
  }
  if (denial.isOfLate) return asksOfNow;
  if (asksOfNow || rule.within || rule.happenedWithin) return true;
  // "Does not smoke" is said of a former smoker too.
  if (substance) return denial.isEver;
  // "Denies depression" and "no syncope" tell how one is.
  const isHowOneIs = (concept.group === "finding" && concept.types !== OWN_PHRASE) || courses.is(concept, "everyday");
  return !isHowOneIs || denial.basis === "history" || (denial.isAnswer && !denial.isReviewed);
}

/** A denial of the very thing that the rule asks about. */
function deniesMember(denial: Denial, concept: Concept, rule: MentionRule, courses: Courses): boolean {
  const { basis, isNarrowed } = denial;
  // "No withdrawal seizures". Before a sign, the word is mostly idle: "no audible murmur".
  if (!courses.is(concept, "anywhere")) return !isNarrowed || basis === "look" || rule.current === true;
  const asksOfNow = rule.current || asksForActive(rule);
  return !isNarrowed && (basis === "history" || basis === "told" || (basis === "plain" && asksOfNow));
}

/** A denial of something broader, of which the rule asks for a kind. */
function deniesKinds(denial: Denial, concept: Concept, rule: MentionRule, courses: Courses): boolean {
  const { basis, isNarrowed, isReviewed } = denial;
  if (isNarrowed) return false;
  const { lasts } = courses.of(concept);
  const [isFinding, isAnywhere] = [concept.group === "finding", courses.is(concept, "anywhere")];
  const isOwnWord = basis === "told" && !isReviewed;
  // "No edema" denies a swollen leg for now, and "denies pain" a painful chest.
  const isOfNow = (isFinding || typeof lasts === "number") && (!isAnywhere || (isFinding && isOwnWord));
  // A chronic pain has its good days, and need not show in one examination.
  const mayBeQuiet =
    (isAnywhere || basis === "look") && rule.set.roots.some((root) => courses.of(root).lasts === "chronic");
  if (rule.current && isOfNow && !mayBeQuiet) return true;
  if (courses.is(concept, "vague")) return false;
  if (basis === "history") return true;
  if (courses.is(concept, "everyday")) return rule.current === true && basis !== "look" && !isAnywhere;
  // "No diabetes" and "no tobacco" each name one thing.
  return lasts === "lifelong" || lasts === "chronic" || lasts === "habit" || (isOwnWord && !isFinding);
}

export function isDenialOf(rule: MentionRule, event: ClinicalEvent, courses: Courses): boolean {
  const { mention, source, qualifiers } = event;
  const { concept } = mention;
  if (rule.current ? qualifiers.mayBePresent : qualifiers.mayHaveBeen) return false;
  if (source.row || !concept) return true;
  const denial = readDenial(mention, source.tagged);
  if (denial.isUnmet || (denial.isContrast && courses.is(concept, "anywhere"))) return false;
  const habit = rule.set.roots.find((root) => courses.of(root).substance === concept);
  if (habit) return !denial.isNarrowed && denial.basis !== "look" && coversTime(denial, habit, rule, courses);
  const denies = rule.set.has(concept) ? deniesMember : deniesKinds;
  return coversTime(denial, concept, rule, courses) && denies(denial, concept, rule, courses);
}

const farKinds = new WeakMap<NamedSet, Concept[]>();

/** "Never had surgery" denies a hysterectomy and "no tobacco" smoking, though neither name would hint at them if it were affirmed. */
export function sweepingDenials({ eventsOf, timing: { courses } }: Chart, { set }: MentionRule): ClinicalEvent[] {
  function findKinds(): Concept[] {
    const [first = [], ...others] = set.roots.map((root) =>
      courses.generalKindsOf(root).concat(courses.of(root).substance ?? []),
    );
    const isFar = (kind: Concept) => !set.isBroader(kind) && !set.has(kind);
    return first.filter((kind) => isFar(kind) && others.every((kinds) => kinds.includes(kind)));
  }
  return eventsOf(cached(farKinds, set, findKinds)).filter(({ mention }) => mention.negated && !mention.hypothetical);
}
