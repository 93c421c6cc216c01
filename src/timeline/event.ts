import type { FactKind, Note } from "../input/note.js";
import { ASSERTED, type Assertion, classifyMention, type Likelihoods } from "../mapper/assertion/assertion.js";
import { isTolerated } from "../mapper/drugs/read-allergy.js";
import type { Measurement, Mention, TaggedNote } from "../mapper/mention.js";
import { firstOfList, isNear, type Qualifiers, readQualifiers } from "../mapper/qualifiers.js";
import type { FactMeaning } from "../mapper/read-fact.js";
import { type Period, readPeriod } from "../mapper/read-period.js";
import { oldTextAt } from "../mapper/time/find-old-text.js";
import type { Concept } from "../ontology/concept.js";
import { covering, type DayRange } from "../text/day.js";
import type { PhraseTable } from "../text/phrase-table.js";
import type { Span } from "../text/span.js";
import { type DrugUse, useOf } from "./drug-use.js";

export interface Quote extends Span {
  note: Note;
}

/** A part of the record that nothing has read. */
export interface Unread extends NonNullable<FactMeaning["unread"]> {
  /** What a row is of. Text may be of anything. */
  of?: FactKind;
  written: DayRange;
  evidence: Quote;
}

/** A note, or a row of a table with one line of text to quote. */
export interface Source {
  note: Note;
  tagged: TaggedNote;
  /** When it was written. An undated note may be of any day up to now. */
  written: DayRange;
  row?: Period & {
    /** An order that was still open when it was exported, whatever has been ordered or stopped since its date. */
    isOpenOrder?: boolean;
    /** Why the row was not understood. */
    unread?: Pick<Unread, "why" | "of" | "stems">;
  };
}

/** How sure the classifier must be for a verdict to rest on it. */
const FIRM_LIKELIHOOD = 0.75;
/** Less will do for an item of a list whose first item is sure. */
const LISTED_LIKELIHOOD = 0.6;
const SURE_LIKELIHOOD = 0.85;

const JUST_RESOLVED_DAYS = 30;
/** A procedure's row that runs longer may end on the day when it was taken off a list. */
const LONGEST_PROCEDURE_DAYS = 366;

/** One thing that the record says. Most events are never asked about, so what is costly is worked out on first use. */
export class ClinicalEvent {
  #qualifiers: Qualifiers | undefined;
  #period: Period | undefined;
  #written: DayRange | undefined;
  #use: DrugUse | undefined;
  #likelihoods: Likelihoods | undefined;

  constructor(
    /** The concept, what is asserted of it (subject, negated, uncertain, status), its values and its place. */
    readonly mention: Mention,
    readonly source: Source,
  ) {}

  get qualifiers(): Qualifiers {
    this.#qualifiers ??= readQualifiers(this.mention, this.source.tagged);
    return this.#qualifiers;
  }

  /** How likely the note's words are to mean any of these. Undefined for a row, whose fields leave no doubt. */
  likelihoodOf(...assertions: readonly Assertion[]): number | undefined {
    if (this.source.row) return undefined;
    this.#likelihoods ??= classifyMention(this.mention, this.source.tagged);
    const likelihoods = this.#likelihoods;
    return assertions.reduce((sum, assertion) => sum + likelihoods[assertion], 0);
  }

  /** Whether its words firmly mean one of these. The lack of a cue against them is not enough. */
  firmlyMeans(...assertions: readonly Assertion[]): boolean {
    return (this.likelihoodOf(...assertions) ?? 1) >= FIRM_LIKELIHOOD;
  }

  /** Whether the record says that the patient has or had it. The classifier's certainty fades down a long list. */
  get isAsserted(): boolean {
    if (this.firmlyMeans(...ASSERTED)) return true;
    if ((this.likelihoodOf(...ASSERTED) ?? 1) < LISTED_LIKELIHOOD || this.mention.concept?.group === "drug")
      return false;
    const first = firstOfList(this.mention, this.source.tagged);
    return (
      first !== undefined && (new ClinicalEvent(first, this.source).likelihoodOf(...ASSERTED) ?? 1) >= SURE_LIKELIHOOD
    );
  }

  /** It was stopped, or has resolved. */
  get isOver(): boolean {
    return this.mention.status === "stopped" || this.mention.status === "resolved";
  }

  get period(): Period {
    if (this.#period) return this.#period;
    const { mention, source, isOver } = this;
    // A value is of one day, whatever dates stand beside it.
    const read = source.row ?? (mention.measurements ? undefined : readPeriod(mention, source.tagged));
    const dated = isOver ? { end: mention.date } : { start: mention.date };
    this.#period = read?.perhaps ? { ...dated, ...read } : (read ?? dated);
    return this.#period;
  }

  /** When its words were written: with its note, unless they are marked as quoted or carried over from an earlier one. */
  get written(): DayRange {
    if (this.#written) return this.#written;
    const { mention, source } = this;
    const old = source.row ? undefined : oldTextAt(mention, source.tagged);
    this.#written = old?.isMarked ? (old.date ?? { ...source.written, earliest: -Infinity }) : source.written;
    return this.#written;
  }

  /** It ended before its note was written: "carboplatin from January to June", in a note of August. */
  get hasEnded(): boolean {
    const { end } = this.period;
    return end !== undefined && end.latest < this.source.written.earliest;
  }

  /**
   * When it is last known to have held: at its end, on its own date, at some time before the note, or as the note was
   * written. If this time is within the last N days, so is some of the event.
   */
  get time(): DayRange {
    const { concept, date, status, historical, measurements } = this.mention;
    const { written } = this;
    const { start, end, words, perhaps } = this.period;
    if (perhaps && date) return covering(date, perhaps);
    if (end && !measurements) {
      if (this.source.row) {
        const isLong = start && end.latest - start.earliest > LONGEST_PROCEDURE_DAYS;
        return isLong && concept?.group === "procedure" ? covering(start, end) : end;
      }
      // What is to end after its note is known to have held only until the note.
      const known = start && Number.isFinite(written.earliest) ? Math.max(start.earliest, written.earliest) : Infinity;
      return { earliest: Math.min(end.earliest, known), latest: end.latest };
    }
    if (start && (words || start.earliest === -Infinity)) return start;
    // The "today" of a pasted note is not this note's.
    if (date) return written === this.source.written || date.latest <= written.latest ? date : covering(written, date);
    // Outside a history, "DKA, resolved" is of this stay.
    if (status === "resolved" && !historical) return { ...written, earliest: written.earliest - JUST_RESOLVED_DAYS };
    return historical || this.isOver ? { earliest: -Infinity, latest: written.latest } : written;
  }

  /** Undefined for a denied allergy, which says nothing of taking the drug. */
  get use(): DrugUse | undefined {
    this.#use ??= useOf(this);
    return this.#use;
  }

  /** Whether the record asserts it of this patient, beyond doubt. */
  get firm(): boolean {
    const { concept, subject, negated, uncertain, inexact, hypothetical, status, measurements } = this.mention;
    if (!concept || subject !== "patient" || uncertain || inexact || hypothetical) return false;
    if (status === "planned" || status === "declined" || this.source.note.superseded) return false;
    if (measurements) return readingsOf(this).length > 0;
    if (negated || this.qualifiers.isHeading || isTolerated(this.mention, this.source.tagged)) return false;
    return this.isAsserted && (concept.group !== "drug" || this.use !== "named");
  }

  isNear(isWanted: (concept: Concept) => boolean, phrases?: PhraseTable<Concept>): boolean {
    return isNear(this.mention, this.source.tagged, isWanted, phrases);
  }
}

/** One of the patient's own results, stated or computed. */
export interface Reading {
  measurement: Measurement;
  event: ClinicalEvent;
  time: DayRange;
  evidence: Quote[];
}

/** An event's results, less goals and those of other people. */
export function readingsOf(event: ClinicalEvent): Reading[] {
  const { mention, source } = event;
  if (mention.subject !== "patient" || mention.hypothetical) return [];
  // "Negative" is a result, although it also reads as a denial.
  const measured = (mention.measurements ?? []).filter(({ goal, result }) => !goal && (result || !mention.negated));
  return measured.map((measurement) => ({
    measurement,
    event,
    // A date in the sentence is one value's own, and not that of the others in its series.
    time: measurement.date ?? (measured.length > 1 ? source.written : event.time),
    evidence: [{ note: source.note, start: measurement.start, end: measurement.end }],
  }));
}

export const writtenAt = ({ written }: ClinicalEvent): DayRange => written;

/** The items that may be the newest: all but those that another surely follows. */
export function newest<Item>(items: readonly Item[], time: (item: Item) => DayRange): Item[] {
  const floor = items.reduce((latest, item) => Math.max(latest, time(item).earliest), -Infinity);
  return items.filter((item) => time(item).latest >= floor);
}
