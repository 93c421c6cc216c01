// When a problem or procedure happened and whether it is over, by its own words, its kind and the rest of the record.

import { type Mention, sensesOf } from "../mapper/mention.js";
import { oldTextAt, wordingOf } from "../mapper/time/find-old-text.js";
import { findRemarks, findReplacement, type Remark } from "../mapper/time/find-remarks.js";
import { movesOnAfter, namedWithCure, readStoryTime, type StoryTime, settingOf } from "../mapper/time/read-story.js";
import { readTimeSigns, readWeeks, type TimeSigns } from "../mapper/time/read-time-signs.js";
import type { Concept } from "../ontology/concept.js";
import { cached } from "../platform/collections.js";
import { covering, DAYS_IN, type DayRange } from "../text/day.js";
import type { SectionKind } from "../text/sentence.js";
import type { Course, Courses } from "./courses.js";
import type { ClinicalEvent, Quote, Source } from "./event.js";

interface PatientRecord {
  notes: readonly Source[];
  concepts: readonly Concept[];
  eventsOf(concepts: readonly Concept[]): ClinicalEvent[];
}

/** A sentence that may change what an earlier note said, with the problems that it names. */
interface Said {
  quote: Quote;
  written: DayRange;
  named: Concept[];
  /** The note before its own. */
  follows?: Source;
}

/** What these sections name is what the note is about. */
const OF_THIS_EPISODE = new Set<SectionKind>(["complaint", "course", "procedure", "studies"]);

/** Where the steps of an operation lie, if no heading of their own is found. */
const UNHEADED = new Set<SectionKind>(["none", "studies"]);

/** A story that has reached a day this near its note is of the same episode. */
const EPISODE_DAYS = 30;
/** How much likelier than past the classifier must find it current, for that to date an event. */
const CURRENT_ODDS = 3;
/** What ends by itself, and may be dated further back than this, may be over. */
const RECENT_DAYS = 14;
/** A pregnancy at term is not over on the next day. */
const LEAST_DAYS_LEFT = 14;

const before = ({ latest }: DayRange): DayRange => ({ earliest: -Infinity, latest });

const isDisorder = ({ group }: Concept) => group === "disorder";

const conceptOf = ({ mention }: ClinicalEvent): Concept => sensesOf(mention)[0];

const sentenceOf = ({ mention, source }: ClinicalEvent) => source.tagged.sentences[mention.sentence];

const isConclusion = (event: ClinicalEvent) => ["diagnoses", "assessment"].includes(sentenceOf(event).section);

/** Whether the classifier reads it as past rather than current. */
const seemsPast = (event: ClinicalEvent) => (event.likelihoodOf("past") ?? 0) > (event.likelihoodOf("current") ?? 1);

const seemsCurrent = (event: ClinicalEvent) =>
  (event.likelihoodOf("current") ?? 1) >= CURRENT_ODDS * (event.likelihoodOf("past") ?? 0);

/** Everything is worked out on first use, and once, since most events are never asked about. */
export class Timing {
  readonly #signs = new Map<ClinicalEvent, TimeSigns>();
  readonly #originals = new Map<Concept, Map<ClinicalEvent, ClinicalEvent>>();
  readonly #retold = new Map<Concept, Set<Source>>();
  readonly #endings = new Map<Course, ClinicalEvent[]>();
  readonly #remarks = new Map<Remark, Said[]>();

  constructor(
    readonly courses: Courses,
    private readonly record: PatientRecord,
  ) {}

  #signsOf(event: ClinicalEvent): TimeSigns {
    return cached(this.#signs, event, () => readTimeSigns(event.mention, event.source.tagged));
  }

  /** The same event in the first note that holds its sentence, if that is an earlier note. */
  originalOf(event: ClinicalEvent): ClinicalEvent | undefined {
    if (this.record.notes.length < 2) return undefined;
    const concept = conceptOf(event);
    const findCopies = () => {
      const wordings = new Map<object, number>();
      const firsts = new Map<number, ClinicalEvent>();
      const copies = new Map<ClinicalEvent, ClinicalEvent>();
      for (const each of this.record.eventsOf([concept]).filter(({ source }) => !source.row)) {
        const sentence = sentenceOf(each);
        const wording = cached(wordings, sentence, () => wordingOf(each.source.tagged, sentence));
        const first = cached(firsts, wording, () => each);
        if (first.source !== each.source) copies.set(each, first);
      }
      return copies;
    };
    return cached(this.#originals, concept, findCopies).get(event);
  }

  /** Whether its note also tells of the same thing as past, so that a bare name may be that one again. */
  #isRetold(event: ClinicalEvent): boolean {
    const concept = conceptOf(event);
    const isPast = ({ mention }: ClinicalEvent) =>
      mention.historical && !mention.negated && mention.subject === "patient";
    const findNotes = () =>
      new Set(
        this.record
          .eventsOf([concept])
          .filter(isPast)
          .map(({ source }) => source),
      );
    return cached(this.#retold, concept, findNotes).has(event.source);
  }

  /** Whether it is told in the past tense, and its story then moves on. */
  #isLeftBehind(event: ClinicalEvent, by: "muchLater" | "stayEnds"): boolean {
    const { mention, source } = event;
    return this.#signsOf(event).isTold && !isConclusion(event) && movesOnAfter(mention, source.tagged, by);
  }

  /** Whether it only befell the surgeon's work: "bleeding was controlled with cautery". */
  isIncidental(event: ClinicalEvent): boolean {
    const { mention, source } = event;
    if (source.row || mention.historical || !this.courses.is(mention.concept, "incidental")) return false;
    const { section } = sentenceOf(event);
    const { isTold, leadsSection } = this.#signsOf(event);
    // An operation's title names what it is for.
    if (section === "procedure") return isTold || !leadsSection;
    // "Anesthesia:" is `other`, and an airway is put in under whatever heading.
    const isStep = isTold && (UNHEADED.has(section) || mention.concept?.group === "procedure");
    return (isStep || section === "other") && settingOf(source.tagged).isOperative;
  }

  /** Whether the note says that there has been none since. */
  isLastOfKind(event: ClinicalEvent): boolean {
    return !event.source.row && this.#signsOf(event).isLast;
  }

  /** When an event with no date, and no word of the past, took place. Without a firm sign, at any time before. */
  #placeUndated(event: ClinicalEvent): DayRange {
    const { mention, source, written } = event;
    const heading = oldTextAt(mention, source.tagged)?.date;
    if (heading) return covering(heading, written);
    const { isFresh, isCause, isBygone, mayBeScar, befell, wasTreated } = this.#signsOf(event);
    if (isBygone || (mayBeScar && !isFresh)) return before(written);
    const story = readStoryTime(mention, source.tagged);
    if (story === "past") return before(written);
    if (typeof story === "object") return isCause ? before(written) : covering(story, written);
    if (this.#isLeftBehind(event, "muchLater")) return before(written);
    if (isFresh || (befell && story === "now")) return written;
    return !seemsPast(event) && !wasTreated && this.#isAtHand(event, story === "now") ? written : before(written);
  }

  /** Whether it is what its note is about, rather than an entry in a list of old problems. */
  #isAtHand(event: ClinicalEvent, isToldNow: boolean): boolean {
    const { mention, source } = event;
    const { section } = sentenceOf(event);
    const { isCause, isPresented, staysListed, isBesides, leadsSection } = this.#signsOf(event);
    const setting = () => settingOf(source.tagged);
    if (mention.concept?.group === "procedure") {
      if (section === "procedure") return true;
      if (setting().isOperative) return !this.#isRetold(event);
      // A film shows a hip replacement of any age.
      if (section === "studies") return false;
    }
    // Epilepsy under a clinic's "Impression" is no recent seizure.
    const { lasts } = this.courses.of(mention.concept);
    const isStanding = lasts === "lifelong" || lasts === "chronic" || this.courses.is(mention.concept, "standing");
    if (isCause || isBesides || (isStanding && mention.concept?.group !== "procedure")) return false;
    if (isPresented) return true;
    if (!seemsCurrent(event) || this.#isRetold(event)) return false;
    // Nobody keeps sepsis on a list, as they do a stroke.
    if (isToldNow || (this.daysLeft(event) ?? Infinity) <= EPISODE_DAYS) return true;
    if (section === "diagnoses") return leadsSection || !staysListed;
    if (section === "assessment")
      return staysListed ? leadsSection && setting().isAcute : leadsSection || setting().isAcute;
    // An old stroke is reason enough for a scan.
    if (section === "complaint" && staysListed) return setting().isAcute;
    return OF_THIS_EPISODE.has(section);
  }

  /** "Seen today for follow-up of his stroke" does not date the stroke. */
  #hasDateOfVisit(event: ClinicalEvent): boolean {
    if (event.source.row || !event.mention.date || event.mention.measurements) return false;
    const { mayBeDayOfVisit, followsHistory, isFresh, isCause, isBygone, mayBeScar } = this.#signsOf(event);
    return mayBeDayOfVisit && !isFresh && (followsHistory || isCause || isBygone || mayBeScar);
  }

  #ownTime(event: ClinicalEvent): DayRange {
    const { mention, source, period, time } = event;
    const { start, end } = period;
    const group = mention.concept?.group;
    // A treatment happens all through its period. An illness happens at a row's onset, or on some day of a note's period.
    if (start && end && group !== "procedure" && group !== "drug")
      return source.row ? start : { earliest: start.earliest, latest: end.latest };
    if (this.#hasDateOfVisit(event)) return before(time);
    // "This morning", under an old date, may be that day's.
    const heading = source.row ? undefined : oldTextAt(mention, source.tagged)?.date;
    if (heading && this.#signsOf(event).hasRelativeDate) return covering(heading, time);
    const isJustDone = group === "procedure" && !mention.date && !source.row && this.#signsOf(event).isOperatedNow;
    if (isJustDone && sentenceOf(event).section !== "diagnoses") return event.written;
    return source.row || time !== event.written || mention.measurements ? time : this.#placeUndated(event);
  }

  /** The days on which it may have taken place. A sentence that is copied forward may tell only of the first time. */
  happenedAt(event: ClinicalEvent): DayRange {
    const original = this.originalOf(event);
    return original ? covering(this.#ownTime(original), this.#ownTime(event)) : this.#ownTime(event);
  }

  /** Whether its words put it in a time that is over, which "history of" alone does not. */
  #isBygone(event: ClinicalEvent): boolean {
    if (event.source.row) return false;
    const { isBygone, isNoMore, goesOn, hasOnset } = this.#signsOf(event);
    if (this.courses.of(event.mention.concept).lasts === "lifelong") return isNoMore;
    return isBygone && !goesOn && !hasOnset;
  }

  /** Whether it may well be over. A lasting illness that is only listed as history is not. */
  mayBeOver(event: ClinicalEvent): boolean {
    if (this.daysLeft(event) !== undefined) return !this.isPresent(event);
    return (this.#isBygone(event) || this.#isOfOldText(event)) && !this.#signsOf(event).isDiagnosis;
  }

  /** "Exam before his 2018 transplant: ascites". A tumor is known by its old biopsy. */
  #isOfOldText({ mention, source }: ClinicalEvent): boolean {
    if (source.row || this.courses.of(mention.concept).lasts !== "open") return false;
    const date = oldTextAt(mention, source.tagged)?.date;
    const isOld = date !== undefined && date.latest < source.written.earliest - DAYS_IN.year;
    return isOld && !this.courses.is(mention.concept, "curable");
  }

  /** Whether its note goes on to close the wound or cure the tumor, or the wound may be only a surgeon's cut. */
  #isMended(event: ClinicalEvent): boolean {
    const { concept } = event.mention;
    if (this.courses.is(concept, "curable")) return this.#isCured(event);
    if (!this.courses.is(concept, "closable")) return false;
    const { isOpen, isPresented } = this.#signsOf(event);
    if (this.courses.is(concept, "surgical")) return !isOpen && !isPresented && !isConclusion(event);
    return movesOnAfter(event.mention, event.source.tagged, "closed");
  }

  /** A tumor of the story, and a cure that is not that of "depression, in remission". */
  #isCured(event: ClinicalEvent): boolean {
    if (!this.#signsOf(event).isTold || isConclusion(event)) return false;
    const mayBeOfTumor = ({ concept, subject }: Mention) =>
      subject === "patient" && (!concept || !isDisorder(concept) || this.courses.is(concept, "curable"));
    return namedWithCure(event.mention, event.source.tagged)?.every(mayBeOfTumor) ?? false;
  }

  /** Whether something that ends by itself is told as an episode that the note has put behind it. */
  #hasPassed(event: ClinicalEvent, story: StoryTime | undefined): boolean {
    const { mention, written } = event;
    const isIllness = mention.concept?.group !== "finding";
    // "Recently admitted with pneumonia". A symptom of three weeks ago is often why the patient has come.
    const date = mention.date ?? (isIllness && typeof story === "object" ? story : undefined);
    if (date && date.earliest < written.earliest - RECENT_DAYS) return true;
    const { isPresented, cameAndWent, isTold, isOnAdmission } = this.#signsOf(event);
    // A review of systems lists the illnesses of a whole life.
    if (isIllness && (cameAndWent || sentenceOf(event).section === "review of systems")) return true;
    if (!isIllness && isPresented) return false;
    if ((isConclusion(event) ? isOnAdmission : isTold) && settingOf(event.source.tagged).isDischarge) return true;
    return this.#isLeftBehind(event, "muchLater") || this.#isLeftBehind(event, "stayEnds");
  }

  /** Whether an illness is only named as the reason for a scan: "INDICATION: UTI". */
  #isLookedFor(event: ClinicalEvent): boolean {
    const { isIndication, isPresented, isTold } = this.#signsOf(event);
    if (!isIndication || isPresented || isTold || !isDisorder(conceptOf(event))) return false;
    const { isReport, isOperative } = settingOf(event.source.tagged);
    return isReport && !isOperative;
  }

  /** Whether it held as its words were written. */
  isPresent(event: ClinicalEvent): boolean {
    const { mention, source, written } = event;
    if (mention.negated || event.isOver) return false;
    if (source.row || mention.measurements) return !mention.historical;
    if (event.hasEnded || this.#isBygone(event) || this.#isMended(event)) return false;
    const { lasts, isEndedBy } = this.courses.of(mention.concept);
    if (lasts === "lifelong") return true;
    const { isBackground, goesOn, hasOnset, isFresh, wasTreated, isToldPast } = this.#signsOf(event);
    if (mention.historical) {
      if (lasts === "chronic" && isBackground) return true;
      if (hasOnset) return goesOn || event.firmlyMeans("current");
      return goesOn && (isBackground || mention.concept?.group !== "procedure");
    }
    if (lasts === "chronic" || goesOn) return true;
    if (isEndedBy ? isToldPast : typeof lasts === "number" && this.#isLookedFor(event)) return false;
    const story = readStoryTime(mention, source.tagged) ?? oldTextAt(mention, source.tagged)?.date;
    if (typeof lasts === "number" && !hasOnset && !isEndedBy && this.#hasPassed(event, story)) return false;
    if (story === "past" || (typeof story === "object" && story.latest < written.earliest - EPISODE_DAYS)) return false;
    // The "using" of "he was using heroin" is a cue for the present, but no firm one.
    const isCued = mention.status === "active" && !event.firmlyMeans("past");
    return isFresh || isCued || !(wasTreated || seemsPast(event));
  }

  /** Whether it is among the conclusions of its note, and present. */
  isDiagnosedNow(event: ClinicalEvent): boolean {
    return isConclusion(event) && !event.mention.historical && this.isPresent(event);
  }

  /** When it was last known to be present. What ends by itself is not renewed by a copy of its sentence. */
  presentAt(event: ClinicalEvent): DayRange {
    const original = this.daysLeft(event) === undefined ? undefined : this.originalOf(event);
    return original ? covering(original.written, event.written) : event.written;
  }

  /** The days on which a state is known to have held last. */
  heldAt(event: ClinicalEvent): DayRange {
    const { source, time, written } = event;
    if (source.row) return time;
    if (this.isPresent(event)) return this.presentAt(event);
    if (time === written) return this.#placeUndated(event);
    if (this.#hasDateOfVisit(event)) return before(time);
    return covering(this.originalOf(event)?.time ?? time, time);
  }

  /** For how many days after it was stated it may be taken to go on, if it ends by itself. */
  daysLeft({ mention, source }: ClinicalEvent): number | undefined {
    const { lasts, isEndedBy } = this.courses.of(mention.concept);
    if (typeof lasts !== "number") return undefined;
    const weeks = isEndedBy && !source.row ? readWeeks(mention, source.tagged) : undefined;
    return weeks === undefined ? lasts : Math.max(lasts - weeks * 7, LEAST_DAYS_LEFT);
  }

  #said(role: Remark): Said[] {
    const findAll = () =>
      this.record.notes
        .filter(({ row }) => !row)
        .flatMap(({ note, tagged, written }, position, notes) =>
          findRemarks(tagged, role).map(({ start, end, mentions }) => ({
            quote: { note, start, end },
            written,
            named: mentions.flatMap(sensesOf).filter(isDisorder),
            follows: notes[position - 1],
          })),
        );
    return cached(this.#remarks, role, findAll);
  }

  /** Later words that end it without naming it, as a delivery does a pregnancy, or "fully recovered" an infection. */
  endingOf(event: ClinicalEvent): Quote | undefined {
    const course = this.courses.of(event.mention.concept);
    const { saidToEnd, isEndedBy } = course;
    if (!saidToEnd) return undefined;
    const isLater = ({ written }: { written: DayRange }) => written.earliest > event.written.latest;
    const said = this.#said(saidToEnd).findLast(
      (each) => isLater(each) && (isEndedBy || each.named.every((named) => named === event.mention.concept)),
    );
    if (said || !isEndedBy) return said?.quote;
    // A cesarean under "surgical history" may be of an earlier pregnancy.
    const ends = (ending: ClinicalEvent) =>
      ending.source === event.source
        ? !ending.mention.historical && !seemsPast(ending) && !this.#isBygone(ending)
        : ending.time.earliest >= event.written.earliest ||
          (isLater(ending) && ending.time.latest >= event.written.earliest && !this.#signsOf(ending).isBackground);
    const findEndings = () => this.record.eventsOf(this.record.concepts.filter(isEndedBy)).filter(({ firm }) => firm);
    const ending = cached(this.#endings, course, findEndings).findLast(ends);
    return ending && { note: ending.source.note, start: ending.mention.start, end: ending.mention.end };
  }

  /** Words that take a diagnosis back: by its name from its own note on, or in the next note by no name at all. */
  withdrawalOf(event: ClinicalEvent, isAlike: (concept: Concept) => boolean): Quote | undefined {
    const concept = conceptOf(event);
    if (!isDisorder(concept)) return undefined;
    const { note, tagged, row } = event.source;
    // What the surgeon finds explains a bleed, and does not undo it.
    const mayBeReplaced = !row && !event.mention.historical && !this.courses.is(concept, "symptom");
    const replacement = mayBeReplaced && findReplacement(tagged, concept, isAlike);
    if (replacement) return { note, ...replacement };
    const isOfLastNote = ({ follows }: Said) => follows === event.source && !event.mention.historical;
    const withdrawn = this.#said("withdrawn").findLast((said) =>
      said.named.length > 0
        ? said.named.includes(concept) && said.written.latest >= event.written.earliest
        : isOfLastNote(said),
    );
    const misfiled = this.#said("misfiled").findLast(
      (said) =>
        said.follows === event.source && this.#said("withdrawn").some(({ follows }) => follows === said.follows),
    );
    return (withdrawn ?? misfiled ?? this.#said("amended").findLast(isOfLastNote))?.quote;
  }
}
