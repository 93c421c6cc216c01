import { SHORTEST_FULL_LIST, weighStances } from "../../drugs/stance.js";
import type { Chart, ChartNote, Sighting } from "../chart.js";
import type { MedicationRule } from "../protocol/protocol.js";
import type { Answer } from "../verdict.js";
import { citing, type Outcome } from "./outcome.js";
import { isPartialStop } from "./partial-denials.js";
import { stanceOf } from "./stance-of.js";
import { describeWindow, isWithin, newest, STALE_AFTER, timeOf, writtenAt } from "./timing.js";

function hasFullList({ tagged }: ChartNote): boolean {
  const listed = tagged.mentions.filter(
    ({ concept, sentence }) =>
      concept?.group === "drug" && /^(discharge )?medications$/.test(tagged.sentences[sentence].section),
  );
  return listed.length >= SHORTEST_FULL_LIST;
}

/** Whether one drug is being taken, or was at some time in the rule's window. */
export function decideDrug(
  chart: Chart,
  name: string,
  sightings: readonly Sighting[],
  { within }: MedicationRule,
): Outcome {
  const having = (from: readonly Sighting[], ...stances: ReturnType<typeof stanceOf>[]) =>
    from.filter((sighting) => stances.includes(stanceOf(sighting)));
  const stated = sightings.filter((sighting) => stanceOf(sighting) !== "named");
  if (stated.length === 0) return citing("unknown", `${name} is named, but not as being taken`, sightings);
  const last = newest(stated, writtenAt);
  const { ended, taken, final } = weighStances(last, stanceOf);
  const open = sightings.filter((sighting) => sighting.source.isOpenOrder && !last.includes(sighting));
  if (open.length > 0 && ended.some(({ source }) => source.isRow))
    return citing("unknown", `${name} has both an open order and a stopped one`, [...open, ...ended]);
  const stop = (reason: string, cited: readonly Sighting[]) =>
    ended.every((sighting) => sighting.mention.uncertain || isPartialStop(sighting))
      ? citing("unknown", `${name} may be stopped only in part, or not at all`, cited)
      : citing("not met", `${name} ${reason}`, cited);
  const isAllergic = sightings.some(({ mention }) => mention.status === "allergy");
  const window = within ?? STALE_AFTER;
  const period = describeWindow(window);

  if (isAllergic && taken.length > 0) {
    return citing(
      "unknown",
      `${name} is both taken and listed as an allergy`,
      having(sightings, "taking", "not taking"),
    );
  }
  if (within) {
    const isUnopposed = ({ source }: Sighting) => !ended.some((other) => other.source === source);
    const claimed = having(sightings, "taking", "listed").filter(isUnopposed);
    const past = having(sightings, "stopped", "past");
    const timed = (from: readonly Sighting[], time: typeof timeOf, ...answers: Answer[]) =>
      from.filter((sighting) => answers.includes(isWithin(time(sighting), within, chart)));
    const sure = sightings.filter((sighting) =>
      stanceOf(sighting) === "taking" ? isUnopposed(sighting) : taken.includes(sighting),
    );
    const used = [...timed(sure, writtenAt, "met"), ...timed(past, timeOf, "met")];
    if (used.length > 0) return citing("met", `${name} was taken within ${period}`, used);
    const unplaced = [...timed(claimed, writtenAt, "met", "unknown"), ...timed(past, timeOf, "unknown")];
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
