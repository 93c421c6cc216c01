import { whyNotAsserted } from "../../../mapper/assertion/assertion.js";
import type { ClinicalEvent } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { NamedSet, Neighbour, Neighbours } from "../protocol/protocol.js";

/** The set's own events and those of broader concepts, less what has not happened. */
export function eventsOf(chart: Chart, set: NamedSet): ClinicalEvent[] {
  return chart.about(set).filter(({ mention, qualifiers }) => {
    // A bare "surgery" nearly always means the operation that the note is about, which it names elsewhere.
    const { concept, historical, negated } = mention;
    const isAtHand = concept?.group === "procedure" && !historical && !negated && !set.has(concept);
    return !mention.hypothetical && !qualifiers.isHeading && !isAtHand;
  });
}

/** Whether no cue stands against it, and yet its words do not assert it: "she accepts the hazard of stroke". */
export function isOnlyNamed(event: ClinicalEvent): boolean {
  const { subject, status, negated, measurements } = event.mention;
  // A rule may ask for a relative's illness or a planned operation, and a result speaks for itself.
  const isOtherwiseRead =
    subject !== "patient" || status === "planned" || status === "declined" || negated || measurements;
  return !isOtherwiseRead && !event.isAsserted;
}

/** Why an event cannot settle a question about the set, if it cannot. */
export function doubtAbout(event: ClinicalEvent, set: NamedSet): string | undefined {
  const { concept, candidates, uncertain, inexact } = event.mention;
  if (uncertain) return "the note is unsure of it";
  if (inexact) return "it is misspelt";
  if (concept && !set.has(concept)) return `the note says only "${concept.name}"`;
  if (!concept && !candidates?.every((candidate) => set.has(candidate))) return "the short form has other meanings";
  return isOnlyNamed(event) ? whyNotAsserted(event.mention, event.source.tagged) : undefined;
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
