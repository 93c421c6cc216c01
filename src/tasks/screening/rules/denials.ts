// Whether a denial reaches as far as a rule asks: clean pin sites deny no HIV, and a clear film no past fracture.

import { readDenial } from "../../../mapper/read-denial.js";
import type { Concept } from "../../../ontology/concept.js";
import { cached } from "../../../platform/collections.js";
import type { Courses } from "../../../timeline/courses.js";
import type { ClinicalEvent } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { MentionRule, NamedSet } from "../protocol/protocol.js";

export const asksForActive = ({ status }: MentionRule): boolean => status?.length === 1 && status[0] === "active";

export const isOfOneLook = ({ mention, source }: ClinicalEvent): boolean =>
  !source.row && readDenial(mention, source.tagged).basis === "look";

export function isDenialOf(rule: MentionRule, event: ClinicalEvent, courses: Courses): boolean {
  const { mention, source, qualifiers } = event;
  const { concept } = mention;
  if (rule.current ? qualifiers.mayBePresent : qualifiers.mayHaveBeen) return false;
  if (source.row || !concept) return true;
  const { basis, isNarrowed, isReviewed } = readDenial(mention, source.tagged);
  const { lasts } = courses.of(concept);
  const asksOfNow = rule.current || asksForActive(rule);
  // What is lifelong would have shown, and what comes and goes need not have.
  const reaches = basis !== "look" || rule.current || lasts === "lifelong" || (asksOfNow && lasts !== "chronic");
  const isAnywhere = courses.is(concept, "anywhere");

  if (rule.set.has(concept)) {
    if (!isAnywhere) return reaches;
    return !isNarrowed && (basis === "history" || basis === "told" || (basis === "plain" && asksOfNow));
  }

  // From here on, what is denied is broader than what is asked.
  if (isNarrowed) return false;
  const isFinding = concept.group === "finding";
  // "No edema" denies a swollen leg for now, and "denies pain" a painful chest.
  if (rule.current && (isFinding || typeof lasts === "number") && (!isAnywhere || (isFinding && basis === "told")))
    return true;
  if (courses.is(concept, "vague")) return false;
  if (basis === "history") return true;
  // "No diabetes" and "no tobacco" each name one thing, of which the rule asks for a kind.
  if (lasts === "lifelong" || lasts === "chronic" || lasts === "habit") return reaches;
  if (rule.current && courses.is(concept, "everyday")) return basis !== "look" && !isAnywhere;
  return basis === "told" && !isReviewed && !isFinding && !courses.is(concept, "everyday");
}

const farKinds = new WeakMap<NamedSet, Concept[]>();

/** "Never had surgery" denies a hysterectomy, though that lies too far below for a mention of surgery to hint at one. */
export function sweepingDenials({ eventsOf, timing: { courses } }: Chart, { set }: MentionRule): ClinicalEvent[] {
  function findKinds(): Concept[] {
    const [first = [], ...others] = set.roots.map(courses.generalKindsOf);
    const isFar = (kind: Concept) => !set.isBroader(kind) && !set.has(kind);
    return first.filter((kind) => isFar(kind) && others.every((kinds) => kinds.includes(kind)));
  }
  return eventsOf(cached(farKinds, set, findKinds)).filter(({ mention }) => mention.negated && !mention.hypothetical);
}
