import { Document, isMap, isScalar, visit } from "yaml";
import type { DraftedCriterion } from "./draft-criteria.js";
import type { WrittenRule } from "./grammar/piece.js";
import type { Trial } from "./sources/read-trials.js";

const ADVICE = ` A draft. Compare each rule with its text, try it with "chartsift protocol check", then set "reviewed: true".
 Until then a criterion flags and ranks patients, but makes nobody ineligible.
 One with no rule is a question for a model or a person.`;

/** Whether the rule asks only that things be absent, which a silent record satisfies. */
function asksAbsence({ not, all }: WrittenRule): boolean {
  if (Array.isArray(all)) return all.every(asksAbsence);
  return not !== undefined && !/"(?:measurement|result|age)":/.test(JSON.stringify(not));
}

function written({ id, kind, text, rule, atVisit, concepts }: DraftedCriterion) {
  return {
    id,
    kind,
    text,
    question: `Is this true of the patient: ${text.replace(/[\s.;,:?]+$/, "")}?`,
    reviewed: false,
    atVisit: atVisit || undefined,
    default: kind === "inclusion" && rule && asksAbsence(rule) ? "met" : undefined,
    concepts: rule || atVisit || concepts.length === 0 ? undefined : concepts,
    rule,
  };
}

/** The protocol's YAML. `sources` are the terminologies that were loaded to draft it. */
export function writeProtocol(
  { name, title }: Pick<Trial, "name" | "title">,
  criteria: readonly DraftedCriterion[],
  sources: readonly string[] = [],
): string {
  const protocol = {
    name,
    title: title?.trim() || undefined,
    sources: sources.length > 0 ? sources : undefined,
    now: "automatic",
    criteria: criteria.map(written),
  };
  const document = new Document(protocol, { aliasDuplicateObjects: false });
  document.commentBefore = ADVICE;
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  for (const [position, { reworded }] of criteria.entries()) {
    const node = document.getIn(["criteria", position]);
    if (!isMap(node)) continue;
    node.spaceBefore = position > 0;
    if (reworded) node.commentBefore = ` The rule is of a model's rewording: ${reworded}`;
  }
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}
