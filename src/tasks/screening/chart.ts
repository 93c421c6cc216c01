import type { DateBounds, Note, Patient, RowPlace } from "../../input/note.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import type { Mention, TaggedNote } from "../../mapper/mention.js";
import { isForeign, sensesOf } from "../../mapper/mention.js";
import type { Concept } from "../../ontology/concept.js";
import { append, cached } from "../../platform/collections.js";
import { RefusedError } from "../../platform/errors.js";
import { type Day, type DayRange, dayFromIso } from "../../text/day.js";
import { factNote } from "./facts/fact-note.js";
import { rowId, rowNote } from "./facts/row-note.js";
import type { NamedSet, Protocol } from "./protocol/protocol.js";
import { type Unread, unreadIn } from "./unread.js";
import type { Evidence } from "./verdict.js";
import { lastContact } from "./vital-status.js";

export interface ChartNote {
  note: Note;
  tagged: TaggedNote;
  /** When it was written. An undated note may be of any day up to now. */
  written: DayRange;
  /** It spells out a row of a table. */
  isRow?: boolean;
  /** An order that was still open when it was exported, whatever has been ordered or stopped since its date. */
  isOpenOrder?: boolean;
  /** A row that was not understood. */
  unread?: Pick<Unread, "why" | "of" | "stems">;
}

/** A mention with the note that it stands in. */
export interface Sighting {
  mention: Mention;
  source: ChartNote;
}

/** A patient's tagged notes and rows, as of one day. */
export interface Chart {
  now: Day;
  /** Oldest first. */
  notes: ChartNote[];
  birth?: DateBounds & { evidence: Evidence };
  sex?: { value: "female" | "male"; evidence: Evidence };
  /** Oldest first. */
  unread: Unread[];
  /** The mentions in text that is not in English, which `find` and `about` leave out. */
  foreign: Sighting[];
  /** The same chart as of its newest record, where that is old and its dates may have been shifted. */
  shifted?: Chart;
  /** The mentions of the concepts that pass `test`, undecided senses included, in the order of the record. */
  find(test: (concept: Concept) => boolean): Sighting[];
  /** As `find`, for the members of a set and the concepts that are broader than it. */
  about(set: NamedSet): Sighting[];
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
    `Patient ${id} has a ${notes.some(({ date }) => date === newest) ? "note" : "row"} dated ${newest}, after today (${asOf}). Either give --as-of DATE, ` +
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

function chartOn(
  nowDate: string,
  patient: Patient,
  options: ChartOptions,
  tag: (note: Note, date: string | undefined) => TaggedNote,
): Chart {
  const { protocol } = options;
  const now = dayFromIso(nowDate);
  const isNow = protocol.now !== "as-of" && patient.notes.length === 1;
  const isKnown = ({ date }: { date?: string }) => date === undefined || date <= nowDate;
  const undated = () => ({ earliest: Number.NEGATIVE_INFINITY, latest: now });
  const notes = patient.notes.filter(isKnown).map((note): ChartNote => {
    const date = note.date ?? (isNow ? nowDate : undefined);
    const written = date === undefined ? undated() : { earliest: dayFromIso(date), latest: dayFromIso(date) };
    return { note, written, tagged: tag(note, date) };
  });
  for (const fact of patient.facts ?? []) {
    if (fact.status !== "void" && (isKnown(fact) || fact.status === "planned"))
      notes.push(factNote(fact, patient.id, now, options));
  }

  function cite<Stated extends RowPlace>(stated: Stated, text: string) {
    const note = { id: rowId(stated), patient: patient.id, text };
    notes.push(rowNote(note, undated()));
    return { ...stated, evidence: { note, start: 0, end: text.length } };
  }
  const { birth: born, sex: recordedSex } = patient.demographics ?? {};
  const birth = born && cite(born, `Date of birth: ${[...new Set([born.earliest, born.latest])].join(" to ")}`);
  const sex = recordedSex && cite(recordedSex, `Sex: ${recordedSex.value}`);
  // Two undated notes differ by NaN.
  notes.sort((a, b) => a.written.earliest - b.written.earliest || 0);

  const sightings: Sighting[] = [];
  const foreign: Sighting[] = [];
  const positionsOf = new Map<Concept, number[]>();
  for (const source of notes) {
    for (const mention of source.tagged.mentions) {
      if (isForeign(source.tagged, mention)) {
        foreign.push({ mention, source });
        continue;
      }
      for (const concept of sensesOf(mention)) append(positionsOf, concept, sightings.length);
      sightings.push({ mention, source });
    }
  }
  const concepts = [...positionsOf.keys()];

  const touched = touchedBy(protocol, concepts);

  function sightingsOf(found: readonly Concept[]): Sighting[] {
    if (found.length === 0) return [];
    const positions = new Set<number>();
    for (const concept of found) for (const position of positionsOf.get(concept) ?? []) positions.add(position);
    return [...positions].sort((a, b) => a - b).map((position) => sightings[position]);
  }
  const find: Chart["find"] = (test) => sightingsOf(concepts.filter(test));
  function about(set: NamedSet): Sighting[] {
    const candidates = protocol.conceptSets.get(set.name) === set ? touched : concepts;
    return sightingsOf(candidates.filter((concept) => touches(set, concept)));
  }

  return { now, notes, birth, sex, unread: notes.flatMap(unreadIn), foreign, find, about };
}
