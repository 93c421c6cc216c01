import type { DateBounds, Note, Patient, RowPlace } from "../input/note.js";
import { isForeign, sensesOf, type TaggedNote } from "../mapper/mention.js";
import { type FactReader, tagRow } from "../mapper/read-fact.js";
import type { Concept } from "../ontology/concept.js";
import type { Ontology } from "../ontology/ontology.js";
import { append } from "../platform/collections.js";
import { type Day, dayFromIso } from "../text/day.js";
import { coursesIn } from "./courses.js";
import { ClinicalEvent, type Quote, type Source, type Unread } from "./event.js";
import { daysOf, factSource, rowId } from "./rows.js";
import { Timing } from "./timing.js";

/** One patient's events, from notes and rows alike, as they were known on one day. */
export interface Timeline {
  now: Day;
  /** Notes and rows, oldest first. */
  notes: Source[];
  /** In the order of the record. */
  events: ClinicalEvent[];
  birth?: DateBounds & { evidence: Quote };
  sex?: { value: "female" | "male"; evidence: Quote };
  /** Oldest first. */
  unread: Unread[];
  /** The terms in text that is not in English, which are left out of `events`. */
  foreign: ClinicalEvent[];
  /** Every concept that an event has or, where its sense is undecided, may have. */
  concepts: readonly Concept[];
  /** The events of some of `concepts`, in the order of the record. */
  eventsOf(concepts: readonly Concept[]): ClinicalEvent[];
  timing: Timing;
}

export interface TimelineOptions {
  /** As YYYY-MM-DD. Later notes and rows are left out, except for plans. */
  now: string;
  /** Takes a patient's only note, if it has no date, as written now. */
  datesLoneNote?: boolean;
  /** Tags a note as if it were written on `date`. */
  tag(note: Note, date: string | undefined): TaggedNote;
  readFact: FactReader;
  ontology: Ontology;
}

/** With no `date`, the note may be of any day up to `now`. */
export function noteSource(note: Note, tagged: TaggedNote, date: string | undefined, now: Day = Infinity): Source {
  return { note, tagged, written: daysOf(date) ?? { earliest: -Infinity, latest: now } };
}

function unreadIn({ note, tagged, written, row }: Source): Unread[] {
  if (row?.unread) return [{ ...row.unread, written, evidence: { note, start: 0, end: note.text.length } }];
  return (tagged.foreign ?? []).map((span) => ({
    why: "text that is not in English",
    written,
    evidence: { note, ...span },
  }));
}

function indexEvents(sources: readonly Source[]): Pick<Timeline, "events" | "foreign" | "concepts" | "eventsOf"> {
  const events: ClinicalEvent[] = [];
  const foreign: ClinicalEvent[] = [];
  const positionsOf = new Map<Concept, number[]>();
  for (const source of sources) {
    for (const mention of source.tagged.mentions) {
      const event = new ClinicalEvent(mention, source);
      if (isForeign(source.tagged, mention)) {
        foreign.push(event);
        continue;
      }
      for (const concept of sensesOf(mention)) append(positionsOf, concept, events.length);
      events.push(event);
    }
  }
  function eventsOf(concepts: readonly Concept[]): ClinicalEvent[] {
    if (concepts.length === 0) return [];
    const positions = new Set<number>();
    for (const concept of concepts) for (const position of positionsOf.get(concept) ?? []) positions.add(position);
    return [...positions].sort((a, b) => a - b).map((position) => events[position]);
  }
  return { events, foreign, concepts: [...positionsOf.keys()], eventsOf };
}

export function buildTimeline(patient: Patient, options: TimelineOptions): Timeline {
  const now = dayFromIso(options.now);
  const isKnown = ({ date }: { date?: string }) => date === undefined || date <= options.now;
  const byDefault = options.datesLoneNote && patient.notes.length === 1 ? options.now : undefined;
  const notes = patient.notes.filter(isKnown).map((note) => {
    const date = note.date ?? byDefault;
    return noteSource(note, options.tag(note, date), date, now);
  });
  for (const fact of patient.facts ?? []) {
    if (fact.status !== "void" && (isKnown(fact) || fact.status === "planned"))
      notes.push(factSource(fact, options.readFact(fact), patient.id, now));
  }

  function cite<Stated extends RowPlace>(stated: Stated, text: string) {
    const note = { id: rowId(stated), patient: patient.id, text };
    notes.push({ note, written: { earliest: -Infinity, latest: now }, row: {}, tagged: tagRow(note, []) });
    return { ...stated, evidence: { note, start: 0, end: text.length } };
  }
  const { birth: born, sex: recordedSex } = patient.demographics ?? {};
  const birth = born && cite(born, `Date of birth: ${[...new Set([born.earliest, born.latest])].join(" to ")}`);
  const sex = recordedSex && cite(recordedSex, `Sex: ${recordedSex.value}`);
  // Two undated notes differ by NaN.
  notes.sort((a, b) => a.written.earliest - b.written.earliest || 0);
  const indexed = indexEvents(notes);
  const timing = new Timing(coursesIn(options.ontology), { notes, ...indexed });
  return { now, notes, birth, sex, unread: notes.flatMap(unreadIn), ...indexed, timing };
}
