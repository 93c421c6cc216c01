import type { Mention } from "../../../mapper/mention.js";
import type { ClinicalEvent } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { NamedSet, Neighbour, Neighbours } from "../protocol/protocol.js";

/** The set's own events and those of broader concepts, less what has not happened. */
export function eventsOf(chart: Chart, set: NamedSet): ClinicalEvent[] {
  return chart.about(set).filter(({ mention, qualifiers }) => {
    // A bare "surgery" nearly always means the operation that the note is about, which it names elsewhere.
    const isAtHand = mention.concept?.group === "procedure" && !mention.historical && !set.has(mention.concept);
    return !mention.hypothetical && !qualifiers.isHeading && !isAtHand;
  });
}

/** Why a mention cannot settle a question about the set, if it cannot. */
export function doubtAbout({ concept, candidates, uncertain, inexact }: Mention, set: NamedSet): string | undefined {
  if (uncertain) return "the note is unsure of it";
  if (inexact) return "it is misspelt";
  if (concept) return set.has(concept) ? undefined : `the note says only "${concept.name}"`;
  return candidates?.every((candidate) => set.has(candidate)) ? undefined : "the short form has other meanings";
}

/** A broader term inside a longer one ("diabetes" in "type 1 diabetes") adds nothing to it. */
export function isIdle({ mention }: ClinicalEvent, set: NamedSet): boolean {
  return mention.nested && mention.concept !== null && !set.has(mention.concept);
}

const isNear = (event: ClinicalEvent, { set, phrases }: Neighbour) =>
  event.isNear((concept) => set.has(concept), phrases);

export function hasNeighbours(event: ClinicalEvent, { near, notNear }: Neighbours): boolean {
  return (!near || isNear(event, near)) && !(notNear && isNear(event, notNear));
}

export const namesOf = (events: readonly ClinicalEvent[]): string =>
  [...new Set(events.map(({ mention }) => (mention.concept ?? mention.candidates?.[0])?.name))].slice(0, 5).join(", ");
