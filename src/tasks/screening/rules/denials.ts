// Whether a denial reaches as far as a rule asks: clean pin sites deny no HIV, and a clear film no past fracture.

import { readDenial } from "../../../mapper/read-denial.js";
import type { Courses } from "../../../timeline/courses.js";
import type { ClinicalEvent } from "../../../timeline/event.js";
import type { MentionRule } from "../protocol/protocol.js";

export const asksForActive = ({ status }: MentionRule): boolean => status?.length === 1 && status[0] === "active";

export const isOfOneLook = ({ mention, source }: ClinicalEvent): boolean =>
  !source.row && readDenial(mention, source.tagged).basis === "look";

export function isDenialOf(rule: MentionRule, event: ClinicalEvent, courses: Courses): boolean {
  const { mention, source, qualifiers } = event;
  const { concept } = mention;
  if (rule.current ? qualifiers.mayBePresent : qualifiers.mayHaveBeen) return false;
  if (source.row || !concept) return true;
  const { basis, isNarrowed } = readDenial(mention, source.tagged);
  const { lasts } = courses.of(concept);
  const asksOfNow = rule.current || asksForActive(rule);
  const isAnywhere = courses.is(concept, "anywhere");

  if (rule.set.has(concept)) {
    if (!isAnywhere) return basis !== "look" || asksOfNow || lasts === "lifelong";
    return !isNarrowed && basis !== "look" && (basis !== "bare" || asksOfNow);
  }

  // What is denied is broader than what is asked.
  if (isNarrowed || courses.is(concept, "vague")) return false;
  if (basis === "history") return true;
  // "No diabetes" and "no tobacco" each name one thing, of which the rule asks for a kind.
  if (lasts === "lifelong" || lasts === "chronic" || lasts === "habit") return basis !== "look" || asksOfNow;
  if (rule.current && !isAnywhere && (basis !== "look" || concept.group === "finding")) return true;
  return basis === "told" && concept.group !== "finding" && !courses.is(concept, "everyday");
}
