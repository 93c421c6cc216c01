// Whether a drug is being taken: by one mention, at the end of one note, and over the whole record.

import { type PlaceCue, placeCuesOf } from "../mapper/drugs/read-places.js";
import { isPartialStop, isRestart } from "../mapper/drugs/read-stop.js";
import { isDosed, isScheduled, tenseOf } from "../mapper/drugs/read-taking.js";
import { isForeign } from "../mapper/mention.js";
import { cached, groupBy } from "../platform/collections.js";
import { type DrugUse, isFirmlyEnded, isFirmlyTaken, isSurelyCurrent } from "./drug-use.js";
import { ClinicalEvent, newest, type Source, writtenAt } from "./event.js";

/** What one mention says of a drug. `unknown` is a bare mention, such as "her steroids". */
export type DrugStatus = "active" | "stopped" | "planned" | "not taken" | "allergy" | "someone else's" | "unknown";

export const MEDICATION_STATUSES = ["active", "discontinued", "neither"] as const;

export type MedicationStatus = (typeof MEDICATION_STATUSES)[number];

/** A drug's status at the end of a note. */
export interface EndStatus {
  status: MedicationStatus;
  /** The finer reason. `unknown` marks a guess from where the drug is named. */
  basis: DrugStatus;
}

/** A list with fewer drugs than this is too short to be taken as complete. */
export const SHORTEST_FULL_LIST = 3;

/** `hasFrequency` is for a reader that knows more schedules than the timeline does. */
export function statusOfMention({ mention, source, use }: ClinicalEvent, hasFrequency = false): DrugStatus {
  if (mention.subject !== "patient") return "someone else's";
  if (use === "allergy" || use === "not taken") return use;
  // "If he bleeds, stop warfarin" stops nothing.
  if (!use || mention.hypothetical) return "unknown";
  if (use === "stopped") return use;
  if (use === "past" || use === "given" || mention.uncertain) return "unknown";
  if (use === "planned") return use;
  if (use === "taking") return "active";
  return !mention.negated && (hasFrequency || isScheduled(mention, source.tagged)) ? "active" : "unknown";
}

/** What `placeOf` needs to know of a note, read once. */
interface Layout {
  /** By sentence. */
  cues: Map<number, Set<PlaceCue>>;
  /** The sentence that begins the hospital course, or -1. */
  course: number;
  /** The length of the discharge list, once counted. */
  leavesWith?: number;
}

const layouts = new WeakMap<Source, Layout>();

const layoutOf = (source: Source): Layout =>
  cached(layouts, source, () => ({
    cues: placeCuesOf(source.tagged),
    course: source.tagged.sentences.findIndex(({ section }) => section === "course"),
  }));

/** Where in the patient's story a mention stands. ontology/rules/medication-places.tsv explains the cued places. */
type Place = "given" | "home" | "discharge" | "considered" | "list" | "plan" | "story";

function placeOf(event: ClinicalEvent, status: DrugStatus, hasDose: boolean): Place {
  const { mention, source, use } = event;
  // "No toma warfarina" only names the drug, whatever list it stands in.
  if (isForeign(source.tagged, mention)) return "considered";
  // So does a denial that settles nothing: "no other antibiotics".
  if (status === "unknown" && (mention.negated || mention.status === "declined")) return "considered";
  if (status === "unknown" && (event.hasEnded || use === "given")) return "given";
  const { cues, course } = layoutOf(source);
  const { section, headingSentence } = source.tagged.sentences[mention.sentence];
  const says = (cue: PlaceCue) => cues.get(mention.sentence)?.has(cue);
  const isPlan = section === "assessment" || section === "instructions";
  const isUnderHome = section === "medications" && cues.get(headingSentence)?.has("home");
  const followsStay =
    course >= 0 &&
    mention.sentence > course &&
    !isUnderHome &&
    (section === "medications" || section === "instructions" || (isPlan && hasDose));
  const isLeaving =
    section === "discharge medications" || followsStay || (says("discharge") && section !== "present illness");
  if (isLeaving && (status === "active" || (status === "unknown" && !says("considered")))) return "discharge";
  if (section === "medications" || section === "discharge medications") return "list";
  if (status === "unknown" && says("considered") && !isSurelyCurrent(event)) return "considered";
  // "She will continue Keppra" is a plan, even in the hospital course.
  const goesOn = status === "active" && tenseOf(mention, source.tagged) === "present";
  if (section === "course" && goesOn) return "plan";
  if (says("home") || section === "past history") return "home";
  // An operative note may end with a prescription.
  if (section === "procedure" && !event.firmlyMeans("current")) return "given";
  if (says("given") && !goesOn && !isSurelyCurrent(event)) return "given";
  if (status === "unknown" && event.firmlyMeans("named", "denied")) return "considered";
  return isPlan ? "plan" : "story";
}

function placed(event: ClinicalEvent) {
  const { mention, source } = event;
  const status = statusOfMention(event);
  const hasDose = isDosed(mention, source.tagged) || isScheduled(mention, source.tagged);
  const isRefused = layoutOf(source).cues.get(mention.sentence)?.has("refused");
  const isHeld = status === "stopped" && isPartialStop(mention, source.tagged);
  return { status, hasDose, isRefused, isHeld, place: placeOf(event, status, hasDose) };
}

/** What a discharge list leaves out was given only in hospital, or has been dropped. */
function isLeftOffAtDischarge(source: Source, isFromHome: boolean): boolean {
  const layout = layoutOf(source);
  const { sentences, mentions } = source.tagged;
  // A prescription at a visit is no list of all that the patient leaves with.
  if (layout.course < 0 && !sentences.some(({ section }) => section === "discharge medications")) return false;
  layout.leavesWith ??= mentions
    .filter(({ concept, nested, subject }) => concept?.group === "drug" && !nested && subject === "patient")
    .filter((mention) => placed(new ClinicalEvent(mention, source)).place === "discharge").length;
  if (!isFromHome) return layout.leavesWith > 0;
  return layout.leavesWith >= SHORTEST_FULL_LIST && ![...layout.cues.values()].some((cues) => cues.has("keeps"));
}

const ACTIVE: EndStatus = { status: "active", basis: "active" };
const STOPPED: EndStatus = { status: "discontinued", basis: "stopped" };
const guess = (status: MedicationStatus): EndStatus => ({ status, basis: "unknown" });

/** The status at a note's end, from that note's events of one of the patient's own drugs, in order. */
export function statusInNote(events: readonly ClinicalEvent[]): EndStatus {
  // To stop "insulin glargine" is not to stop the "insulin" that is named elsewhere.
  const whole = events.filter(({ mention }) => !mention.nested);
  const mentions = (whole.length > 0 ? whole : events).map(placed);
  const has = (status: DrugStatus) => mentions.some((mention) => mention.status === status);
  const at = (place: Place) => mentions.some((mention) => mention.place === place);
  const isPrescribed = mentions.some(
    ({ status, hasDose, place }) => status === "active" && (hasDose || place === "list"),
  );
  // The last statement holds, but a denial in passing ("no harm is known from tramadol") does not undo a prescription.
  const final = mentions.findLast(({ status, isRefused }) =>
    status === "not taken" ? isRefused || !isPrescribed : status === "active" || status === "stopped",
  );
  // The discharge list outranks a "held" in the hospital course, even where the list is written first.
  if (
    at("discharge") &&
    (!final || final.place === "story" || final.place === "given" || (final.place === "home" && final.isHeld))
  )
    return ACTIVE;
  if (final && final.status !== "active")
    return has("active") || has("stopped") || at("given") ? STOPPED : { status: "neither", basis: "not taken" };
  if (at("discharge")) return ACTIVE;
  if (has("allergy")) {
    if (!final) return { status: "neither", basis: "allergy" };
    return guess(final.place === "list" || final.place === "plan" ? "active" : "neither");
  }
  if (!final && has("planned")) return { status: "neither", basis: "planned" };
  if (mentions.every(({ place }) => place === "considered")) return guess("neither");
  if (final?.place === "plan") return ACTIVE;
  const isFromHome = at("list") || at("home");
  if (isLeftOffAtDischarge(events[0].source, isFromHome)) return guess("discontinued");
  if (isFromHome) return ACTIVE;
  if (mentions.at(-1)?.place === "given" || (!final && at("given"))) return guess("discontinued");
  return final ? ACTIVE : guess("active");
}

/** Of the notes that name a drug, oldest first, the one whose status stands. A guess or a plan undoes no statement. */
export function standingNote<Item>(notes: readonly Item[], statusOf: (note: Item) => EndStatus): Item {
  const lastWith = (test: (status: EndStatus) => boolean) => notes.findLast((note) => test(statusOf(note)));
  return (
    lastWith(({ basis }) => basis !== "unknown" && basis !== "planned") ??
    lastWith(({ status }) => status !== "neither") ??
    lastWith(({ basis }) => basis === "planned") ??
    notes[notes.length - 1]
  );
}

/** Why nobody may be ruled in or out by a drug's status. */
export interface DrugDoubt {
  /** What is open: anything about the drug, whether the newest notes have it taken, or only whether it still is. */
  of: "all" | "taken" | "now";
  /** Follows the drug's name. */
  why: string;
  events: readonly ClinicalEvent[];
}

/** All that the record says of one drug. */
export interface DrugCourse extends EndStatus {
  /** The newest statements for and against its being taken. */
  taken: ClinicalEvent[];
  ended: ClinicalEvent[];
  /** Without it, the status is firm. */
  doubt?: DrugDoubt;
}

const ENDINGS: readonly (DrugUse | undefined)[] = ["stopped", "not taken", "allergy"];

export const withUse = (events: readonly ClinicalEvent[], ...uses: (DrugUse | undefined)[]): ClinicalEvent[] =>
  events.filter(({ use }) => uses.includes(use));

/** Whether an event says anything of taking the drug. A doubtful stop or denial still casts doubt on the rest. */
export function isStatement({ mention, qualifiers, use }: ClinicalEvent): boolean {
  if (!use || use === "planned" || mention.hypothetical || qualifiers.isHeading) return false;
  return !(mention.uncertain || mention.inexact) || mention.negated || (use === "stopped" && mention.uncertain);
}

/** "On warfarin from March to May" is past only by its end date, which may be misread or that of one dose. So may a restart be misread. */
const mayFollowStop = ({ mention, source, use, hasEnded }: ClinicalEvent): boolean =>
  use === "past" &&
  (hasEnded ? mention.status !== undefined || !mention.historical : isRestart(mention, source.tagged));

/** The course of one of the patient's own drugs, from its events in the order of the record. */
export function courseOf(events: readonly ClinicalEvent[]): DrugCourse {
  const inSource = groupBy(events, ({ source }) => source);
  const statuses = new Map<Source, EndStatus>();
  const statusIn = (source: Source) => cached(statuses, source, () => statusInNote(inSource.get(source) ?? []));
  const { status, basis } = statusIn(standingNote([...inSource.keys()], statusIn));

  const stated = events.filter(isStatement);
  const last = newest(
    stated.filter(({ use }) => use !== "named" && use !== "given"),
    writtenAt,
  );
  const isLast = new Set(last);
  const ended = withUse(last, ...ENDINGS);
  // A bare mention does not outweigh a statement: "no aspirin; aspirin upsets her stomach".
  const claimed = ended.length > 0 ? withUse(last, "taking") : withUse(last, "taking", "listed");
  const both = [...claimed, ...ended];
  // A newer note that is vague about a drug leaves standing an older one that is not.
  const since = stated.slice(stated.findLastIndex((event) => ENDINGS.includes(event.use) && !isLast.has(event)) + 1);
  const firm = withUse(claimed.some(isFirmlyTaken) || ended.length > 0 ? claimed : since, "taking", "listed").filter(
    isFirmlyTaken,
  );
  const taken = claimed.length > 0 && firm.length > 0 ? firm : claimed;

  function findDoubt(): [DrugDoubt["of"], string, readonly ClinicalEvent[]] | undefined {
    const given = withUse(stated, "given");
    if (last.length === 0 && given.length > 0) return ["taken", "was given, but may not be taken now", given];
    if (last.length === 0) return ["all", "is named, but not as being taken", stated];
    const open = stated.filter((event) => event.source.row?.isOpenOrder && !isLast.has(event));
    if (open.length > 0 && ended.some(({ source }) => source.row))
      return ["all", "has both an open order and a stopped one", [...open, ...ended]];
    if (taken.length > 0 && stated.some(({ use }) => use === "allergy"))
      return ["all", "is both taken and listed as an allergy", withUse(stated, "taking", "not taken", "allergy")];
    if (both.length === 0) return ["taken", "is recorded only as past", last];
    // Within one note a drug may be listed and then stopped, or held and then resumed.
    const isSequence =
      last.every(({ source }) => source === last[0].source) && ended.every(({ use }) => use === "stopped");
    if (taken.length > 0 && ended.length > 0 && !isSequence) return ["taken", "is both listed and not taken", both];
    const of = taken.length > 0 ? "now" : "taken";
    const isClaim = new Set(both);
    const final = last.findLast((event) => isClaim.has(event)) as ClinicalEvent;
    // The discharge list outlives a hold in the hospital course, even where the list is written first.
    const outlivesHold =
      ended.every((event) => placed(event).isHeld) && firm.some((event) => placed(event).place === "discharge");
    if (claimed.includes(final) || (outlivesHold && status === "active")) {
      const isActive = status === "active" && firm.some(({ source }) => statusIn(source).status === "active");
      return isActive ? undefined : [of, "is recorded, but may not be taken now", taken];
    }
    const later = last.slice(last.indexOf(final) + 1).filter(mayFollowStop);
    if (later.length > 0) return [of, "was stopped, but may have been taken since", [final, ...later]];
    if (!ended.some(isFirmlyEnded))
      return [of, "may be stopped only in part, or not at all", taken.length > 0 ? [final] : ended];
    return status === "active"
      ? [of, "is both listed and not taken", withUse(stated, "taking", "listed").slice(-1).concat(ended)]
      : undefined;
  }
  const found = findDoubt();
  return { status, basis, taken, ended, doubt: found && { of: found[0], why: found[1], events: found[2] } };
}
