import type { Patient } from "../../input/note.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import type { TaggedNote } from "../../mapper/mention.js";
import { createFactReader, type FactReader } from "../../mapper/read-fact.js";
import { lastDateIn } from "../../mapper/time/read-story.js";
import type { Concept } from "../../ontology/concept.js";
import { cached } from "../../platform/collections.js";
import { RefusedError } from "../../platform/errors.js";
import { type DayRange, type Duration, dayFromIso, daysBefore } from "../../text/day.js";
import type { ClinicalEvent } from "../../timeline/event.js";
import { buildTimeline, type Timeline, type TimelineOptions } from "../../timeline/timeline.js";
import type { NamedSet, Protocol } from "./protocol/protocol.js";
import type { Answer } from "./verdict.js";
import { lastContact } from "./vital-status.js";

/** A patient's timeline as a protocol sees it: through its concept sets, and as of its "now". */
export interface Chart extends Timeline {
  /** The same chart as of its newest record, where that is old and its dates may have been shifted. */
  shifted?: Chart;
  /** The patient's only note, where it has no date and is merely assumed to be of "now". */
  assumedNow?: TaggedNote;
  /** The events of the concepts that pass `test`, undecided senses included, in the order of the record. */
  find(test: (concept: Concept) => boolean): ClinicalEvent[];
  /** As `find`, for the members of a set and the concepts that are broader than it. */
  about(set: NamedSet): ClinicalEvent[];
}

export interface ChartOptions {
  protocol: Protocol;
  mapper: Mapper;
  /** As YYYY-MM-DD. One that the user gave hides later notes, and wins over a protocol's `now: newest record`. */
  asOf: string;
  asOfIsDefault: boolean;
}

function chooseNow({ id, notes, facts = [] }: Patient, { protocol, asOf, asOfIsDefault }: ChartOptions): string {
  if (!asOfIsDefault) return asOf;
  const happened = facts.filter(({ status }) => status !== "planned" && status !== "void");
  const dates = [...notes, ...happened].flatMap(({ date }) => date ?? []);
  const newest = dates.sort().at(-1) ?? "";
  const isShifted = protocol.now === "automatic" && dates.every((date) => date > asOf);
  if (protocol.now === "newest record" || isShifted) return newest || asOf;
  // A table may list a drug that is to start next week.
  const isRefused = notes.some(({ date = "" }) => date > asOf) || (newest > asOf && dates.every((date) => date > asOf));
  if (!isRefused) return asOf;
  throw new RefusedError(
    `Patient ${id} has a ${notes.some(({ date }) => date === newest) ? "note" : "row"} dated ${newest}, after today (${asOf}). Either give \`asOf\`, ` +
      'or for date-shifted notes put "now: newest record" in the protocol.',
  );
}

const touches = (set: NamedSet, concept: Concept): boolean => set.has(concept) || set.isBroader(concept);

const touchedByProtocol = new WeakMap<Protocol, Map<Concept, boolean>>();

/** Most of a chart's concepts are in none of a protocol's sets, and need not be tried against each rule. */
function touchedBy(protocol: Protocol, concepts: readonly Concept[]): Concept[] {
  const known = cached(touchedByProtocol, protocol, () => new Map());
  const isTouched = (concept: Concept) => [...protocol.conceptSets.values()].some((set) => touches(set, concept));
  return concepts.filter((concept) => cached(known, concept, () => isTouched(concept)));
}

/** A record with nothing newer than this may be one whose dates were shifted into the past. */
export const UP_TO_DATE_DAYS = 90;

export function openChart(patient: Patient, options: ChartOptions): Chart {
  const { protocol, mapper, asOfIsDefault } = options;
  const nowDate = chooseNow(patient, options);
  const chart = chartOn(nowDate, patient, options, (note, date) => mapper.tag({ ...note, date }, protocol.terms));
  const newest = protocol.now === "automatic" && asOfIsDefault ? lastContact(patient, nowDate) : undefined;
  if (newest === undefined || chart.now - dayFromIso(newest) <= UP_TO_DATE_DAYS) return chart;
  // Only rows and undated notes are placed by "now".
  if (!patient.facts?.length && patient.notes.every(({ date }) => date))
    return { ...chart, shifted: { ...chart, now: dayFromIso(newest) } };
  const tags = new Map(chart.notes.map(({ note, tagged }) => [note, tagged]));
  return { ...chart, shifted: chartOn(newest, patient, options, (note) => tags.get(note) as TaggedNote) };
}

const factReaders = new WeakMap<Protocol, FactReader>();

/** Rows are read with the protocol's own terms too. */
export function factReaderFor({ protocol, mapper }: Pick<ChartOptions, "protocol" | "mapper">): FactReader {
  return cached(factReaders, protocol, () => createFactReader(protocol.ontology, mapper, protocol.terms));
}

function chartOn(now: string, patient: Patient, options: ChartOptions, tag: TimelineOptions["tag"]): Chart {
  const { protocol } = options;
  const readFact: FactReader = (fact) => factReaderFor(options)(fact);
  const datesLoneNote = protocol.now !== "as-of";
  const timeline = buildTimeline(patient, { now, datesLoneNote, tag, readFact, ontology: protocol.ontology });
  const { concepts, eventsOf } = timeline;
  const touched = touchedBy(protocol, concepts);
  const isAssumed = datesLoneNote && options.asOfIsDefault && patient.notes.length === 1 && !patient.notes[0].date;
  return {
    ...timeline,
    assumedNow: isAssumed ? timeline.notes.find(({ row }) => !row)?.tagged : undefined,
    find: (test) => eventsOf(concepts.filter(test)),
    about(set) {
      const candidates = protocol.conceptSets.get(set.name) === set ? touched : concepts;
      return eventsOf(candidates.filter((concept) => touches(set, concept)));
    },
  };
}

/** Whether a time lies in the window that ends at the chart's "now". */
export function isWithin(time: DayRange, window: Duration, { now, assumedNow }: Chart): Answer {
  const start = daysBefore(now, window);
  if (time.latest >= start) return time.earliest >= start ? "met" : "unknown";
  // An undated note may have been written just after the last date that it gives: "admitted on 08/06/2007".
  const last = assumedNow && lastDateIn(assumedNow);
  return last && time.latest <= last.latest && time.latest >= daysBefore(last.earliest, window) ? "unknown" : "not met";
}

/** A statement older than this no longer shows what is current. */
export const STALE_AFTER: Duration = { amount: 1, unit: "year" };

export function describeWindow({ amount, unit }: Duration): string {
  return amount === 1 ? `the last ${unit}` : `the last ${amount} ${unit}s`;
}
