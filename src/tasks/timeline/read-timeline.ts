import { z } from "zod";
import { chooseIndex } from "../../engine/choose-index.js";
import { isCorpus } from "../../engine/corpus/corpus-path.js";
import { mapBatches, type ScaleOptions } from "../../engine/map-work.js";
import { openPatients, type PatientOptions } from "../../engine/open-notes.js";
import { indexSetup } from "../../engine/open-worker.js";
import { withStoredTags } from "../../engine/stored-tags.js";
import { type Index, openIndex } from "../../indexing/open-index.js";
import { checkArgument, checkPatient, DATE, INDEX, type PatientInput } from "../../input/check-argument.js";
import type { Note, Patient } from "../../input/note.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import { type Measurement, type Mention, sensesOf } from "../../mapper/mention.js";
import { createFactReader, type FactReader } from "../../mapper/read-fact.js";
import type { Group } from "../../ontology/concept.js";
import { cached } from "../../platform/collections.js";
import { RefusedError } from "../../platform/errors.js";
import { jsonLines } from "../../platform/json.js";
import { type Day, type DayRange, isoFromDay, today } from "../../text/day.js";
import { codePointOffsets } from "../../text/span.js";
import { type ClinicalEvent, type Reading, readingsOf } from "../../timeline/event.js";
import { buildTimeline } from "../../timeline/timeline.js";

/** The days on which something may have happened, as YYYY-MM-DD. An open side is null. */
export interface Dates {
  earliest: string | null;
  latest: string | null;
}

export interface TimelineEvent
  extends Pick<Mention, "subject" | "negated" | "uncertain" | "historical" | "hypothetical"> {
  /** Null where a short form may mean any of `candidates`. */
  concept: string | null;
  candidates?: string[];
  name: string;
  group: Group;
  /** The record asserts it of this patient, beyond doubt. */
  firm: boolean;
  status: NonNullable<Mention["status"]> | null;
  start: Dates | null;
  end: Dates | null;
  /** The date of the note or row. */
  recorded: string | null;
  value?: Omit<Measurement, "start" | "end" | "date" | "goal" | "of"> & { of?: string };
  evidence: { note: string; start: number; end: number; text: string }[];
}

export interface PatientTimeline {
  patient: string;
  events: TimelineEvent[];
}

export interface ReadTimelineOptions {
  index: Index;
  /** As YYYY-MM-DD. Later notes and rows are left out. */
  asOf?: string;
}

const isoOrNull = (day: Day) => (Number.isFinite(day) ? isoFromDay(day) : null);

const datesOf = (days: DayRange | undefined): Dates | null =>
  days ? { earliest: isoOrNull(days.earliest), latest: isoOrNull(days.latest) } : null;

/** An undated note lends a result no date. */
const timeOf = ({ time, event }: Reading) => (Number.isFinite(time.earliest) ? time : event.period.start);

function describeValue({ start, end, date, goal, of, ...value }: Measurement): TimelineEvent["value"] {
  return of ? { ...value, of: of.id } : value;
}

function describeEvent(event: ClinicalEvent, reading: Reading | undefined, toOffset: Offsets): TimelineEvent {
  const { mention, source, period } = event;
  const { concept, candidates, subject, negated, uncertain, historical, hypothetical, status = null } = mention;
  const { note } = source;
  const { start, end } = reading?.measurement ?? mention;
  const text = note.text.slice(start, end);
  return {
    concept: concept?.id ?? null,
    ...(!concept && { candidates: candidates?.map(({ id }) => id) }),
    name: concept?.name ?? note.text.slice(mention.start, mention.end),
    group: sensesOf(mention)[0]?.group ?? "other",
    subject,
    firm: event.firm,
    negated,
    uncertain,
    historical,
    hypothetical,
    status,
    start: datesOf(reading ? timeOf(reading) : period.start),
    end: datesOf(period.end),
    recorded: note.date ?? null,
    ...(reading && { value: describeValue(reading.measurement) }),
    evidence: [{ note: note.id, start: toOffset(note, start), end: toOffset(note, end), text }],
  };
}

type Offsets = (note: Note, offset: number) => number;

const factReaders = new WeakMap<Mapper, FactReader>();

function describeTimeline(patient: Patient, { index, asOf }: ReadTimelineOptions, toOffset: Offsets): PatientTimeline {
  const { mapper, ontology } = index;
  // With no date given, nothing is hidden, also where the dates were shifted into the future.
  const happened = [...patient.notes, ...(patient.facts ?? []).filter(({ status }) => status !== "planned")];
  const now = asOf ?? happened.reduce((latest, { date = "" }) => (date > latest ? date : latest), today());
  const { events } = buildTimeline(patient, {
    now,
    ontology,
    datesLoneNote: asOf !== undefined,
    tag: (note, date) => mapper.tag({ ...note, date }),
    readFact: (fact) => cached(factReaders, mapper, () => createFactReader(ontology, mapper))(fact),
  });
  return {
    patient: patient.id,
    events: events.flatMap((event) => {
      const readings = readingsOf(event);
      if (readings.length > 0) return readings.map((reading) => describeEvent(event, reading, toOffset));
      // "Diabetes" in "type 2 diabetes" is no second event.
      return event.mention.nested ? [] : describeEvent(event, undefined, toOffset);
    }),
  };
}

/** One patient's events, from notes and rows alike. Offsets are UTF-16, as `slice` takes them. */
export async function readTimeline(patient: PatientInput, options: ReadTimelineOptions): Promise<PatientTimeline> {
  checkArgument(z.object({ index: INDEX, asOf: DATE.optional() }), options, "options");
  return describeTimeline(checkPatient(patient), options, (_, offset) => offset);
}

export interface TimelineLinesOptions extends PatientOptions, ScaleOptions, Pick<ReadTimelineOptions, "asOf"> {
  /** The index's folder. */
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
}

/** A batch of patients' lines, on any thread. Offsets count code points. */
export function openWork(opened: Index, { asOf }: Pick<ReadTimelineOptions, "asOf">) {
  const index = { ...opened, mapper: withStoredTags(opened) };
  return (patients: readonly Patient[]): string => {
    const offsets = new Map<Note, ReturnType<typeof codePointOffsets>>();
    const inCodePoints: Offsets = (note, offset) =>
      cached(offsets, note, () => codePointOffsets(note.text)).toCodePoints(offset);
    return jsonLines(patients.map((patient) => describeTimeline(patient, { index, asOf }, inCodePoints)));
  };
}

/** A JSON line for each patient of the files or corpus, some whole lines at a time. */
export async function* timelineLines(paths: readonly string[], options: TimelineLinesOptions): AsyncGenerator<string> {
  const { asOf, rules, facts = [], corpus = paths.find(isCorpus) } = options;
  if (!DATE.optional().safeParse(asOf).success) throw new RefusedError("`asOf` must be a date, written as YYYY-MM-DD.");
  const index = await openIndex(await chooseIndex({ ...options, corpus }), { rules });
  try {
    const setup = indexSetup(index, options);
    const work = { module: import.meta.url, index: setup, settings: { asOf }, run: openWork(index, { asOf }) };
    yield* mapBatches(openPatients(paths, setup, { ...options, facts }), work, options);
  } finally {
    index.close();
  }
}
