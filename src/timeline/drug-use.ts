// What one mention says of taking a drug, by its cues, its place in a list and the assertion classifier.
import type { Assertion } from "../mapper/assertion/assertion.js";
import { isInDrugList } from "../mapper/drugs/item.js";
import { causedReaction, isDoubtfulAllergy, isInAllergyList, mayBeAllergen } from "../mapper/drugs/read-allergy.js";
import { readEndDate } from "../mapper/drugs/read-course.js";
import { markOf } from "../mapper/drugs/read-marks.js";
import { placeCuesOf } from "../mapper/drugs/read-places.js";
import { isGivenOnce } from "../mapper/drugs/read-route.js";
import { deniesOneDose, isNearEnding, isPartialStop, isWeakDenial } from "../mapper/drugs/read-stop.js";
import {
  isDosed,
  isDosedEntry,
  isLeftBehind,
  isListed,
  isNarrated,
  isNoTreatment,
  isOnlyAsked,
  isOnlyRecalled,
  isPrescribedNow,
  isScheduled,
  isSignature,
  isStillTaken,
  tenseOf,
  wasTakenThen,
} from "../mapper/drugs/read-taking.js";
import type { Mention, TaggedNote } from "../mapper/mention.js";
import type { Qualifiers } from "../mapper/qualifiers.js";
import type { Concept } from "../ontology/concept.js";
import { cached } from "../platform/collections.js";
import type { DayRange } from "../text/day.js";

/**
 * With no cue a drug is `named`, or `listed` where it stands as in a list. `given` is once, or during a procedure or
 * a stay.
 */
export type DrugUse =
  "taking" | "listed" | "named" | "given" | "past" | "planned" | "stopped" | "not taken" | "allergy";

/** The part of an event that is read here. */
interface DrugEvent {
  mention: Mention;
  source: { tagged: TaggedNote; written: DayRange; row?: object };
  qualifiers: Qualifiers;
  hasEnded: boolean;
  likelihoodOf(...assertions: readonly Assertion[]): number | undefined;
  firmlyMeans(...assertions: readonly Assertion[]): boolean;
}

/** With no cue at all, the classifier must be this sure. */
const SURE = 0.9;
const LIKELY = 0.5;
/** Where the layout or a cue speaks for a reading, the classifier need only allow it. */
const POSSIBLE = 0.3;

const likelihood = (event: DrugEvent, ...assertions: Assertion[]): number => event.likelihoodOf(...assertions) ?? 1;

export const isSurelyCurrent = (event: DrugEvent): boolean => likelihood(event, "current") >= SURE;

function useByCues({ mention, source, qualifiers, hasEnded }: DrugEvent): DrugUse | undefined {
  const { status, negated, historical } = mention;
  if (status === "allergy") return negated ? undefined : "allergy";
  if (status === "stopped" && !negated) return "stopped";
  if (status !== "stopped" && (negated || status === "declined"))
    return qualifiers.mayBePresent || deniesOneDose(mention, source.tagged) ? "named" : "not taken";
  if (status === "planned") return "planned";
  // "Warfarin 5 mg until June" may be only the end of that dose, so it is no firm stop.
  if (hasEnded) return "past";
  // A denied stop is a drug that is still taken.
  if (status === "active" || status === "stopped") return "taking";
  if (historical) return "past";
  return isListed(mention, source.tagged) ? "listed" : "named";
}

const liveEntries = new WeakMap<TaggedNote, Set<Concept | null>>();

/** A list may keep an old order beside the one that replaced it. */
function hasLiveEntry({ mention, source: { tagged } }: DrugEvent): boolean {
  const isLive = (entry: Mention) => entry.status === "active" && isInDrugList(entry, tagged) && !markOf(entry, tagged);
  const live = cached(liveEntries, tagged, () => new Set(tagged.mentions.filter(isLive).map(({ concept }) => concept)));
  return live.has(mention.concept);
}

/** In hospital, and going on: "continue the vancomycin", or an entry of a list with a schedule. */
function isGivenNow(event: DrugEvent): boolean {
  const { mention, source } = event;
  const isEntry = isInDrugList(mention, source.tagged) && isScheduled(mention, source.tagged);
  const goesOn = mention.status === "active" && (isEntry || tenseOf(mention, source.tagged) === "present");
  return goesOn && event.firmlyMeans("current", "given");
}

/** What a plan starts in hospital has not ended yet: "PLAN: admit, IV antibiotics". */
function isOrdered(event: DrugEvent, use: DrugUse): boolean {
  const { mention, source } = event;
  if (source.tagged.sentences[mention.sentence].section !== "assessment") return false;
  return (
    use === "taking" ||
    (use === "listed" && event.firmlyMeans("given", "current") && !isNarrated(mention, source.tagged))
  );
}

export function useOf(event: DrugEvent): DrugUse | undefined {
  const use = useByCues(event);
  const { mention, source } = event;
  const { tagged } = source;
  if (source.row || !use || use === "allergy") return use;
  if (use === "planned") return isPrescribedNow(mention, tagged) && event.firmlyMeans("current") ? "taking" : use;
  const mark = markOf(mention, tagged);
  if (mark && hasLiveEntry(event)) return "past";
  if (mark) return mark === "not taking" ? "not taken" : "stopped";
  if (use === "stopped" || use === "not taken" || mention.negated || mention.status === "declined") return use;
  if (likelihood(event, "allergy") >= SURE) return "allergy";
  if (!event.hasEnded && isStillTaken(mention, tagged)) return "taking";
  // The date or the "history" may be that of something else in the sentence.
  if (use === "past" && (event.hasEnded || !isSurelyCurrent(event))) return use;
  if (isNoTreatment(mention, tagged)) return "named";
  if (isGivenOnce(mention, tagged)) return "given";
  if (wasTakenThen(mention, tagged) || (readEndDate(mention, tagged) ?? Infinity) < source.written.earliest)
    return "past";
  if (event.firmlyMeans("given", "past") && !isOrdered(event, use) && !isGivenNow(event))
    return likelihood(event, "given") > likelihood(event, "past") ? "given" : "past";
  return (use === "named" || use === "past") && isSurelyCurrent(event) ? "listed" : use;
}

/** Whether a verdict may rest on the drug's being taken as the note is written. */
export function isFirmlyTaken(event: DrugEvent): boolean {
  const { mention, source } = event;
  const { tagged } = source;
  if (source.row) return true;
  if (isOnlyAsked(mention, tagged)) return false;
  if (isStillTaken(mention, tagged)) return likelihood(event, "current", "past") >= LIKELY;
  if (isLeftBehind(mention, tagged) || isOnlyRecalled(mention, tagged) || mayBeAllergen(mention, tagged)) return false;
  if (event.firmlyMeans("current") || isGivenNow(event)) return true;
  const current = likelihood(event, "current");
  if (current < POSSIBLE) return false;
  const isActive = mention.status === "active";
  const tense = tenseOf(mention, tagged);
  const isEntry = isActive && isInDrugList(mention, tagged);
  if (isSignature(mention, tagged) || (isActive && tense === "present") || (isEntry && isListed(mention, tagged)))
    return true;
  if (current < LIKELY) return false;
  const cues = placeCuesOf(tagged).get(mention.sentence);
  if (isEntry || cues?.has("discharge")) return true;
  if (cues?.has("considered")) return false;
  const { section } = tagged.sentences[mention.sentence];
  const isOrder = (section === "assessment" || section === "instructions") && isScheduled(mention, tagged);
  return isOrder || isDosedEntry(mention, tagged) || (isActive && tense !== "narrated");
}

/** Whether a verdict may rest on its having been taken at all. */
export const isFirmlyUsed = (event: DrugEvent): boolean =>
  isFirmlyTaken(event) ||
  event.firmlyMeans("current", "past", "given") ||
  (event.mention.status === "stopped" && likelihood(event, "named") < LIKELY);

/** Whether a verdict may rest on a stop or a denial. */
export function isFirmlyEnded(event: DrugEvent): boolean {
  const { mention, source } = event;
  if (mention.uncertain) return false;
  if (source.row) return true;
  if (mention.status === "allergy") return isFirmAllergy(event);
  const mark = markOf(mention, source.tagged);
  if (mark) return mark !== "paused";
  if (mention.status === "stopped") return !isPartialStop(mention, source.tagged) && !isSurelyCurrent(event);
  return !isWeakDenial(mention, source.tagged) && likelihood(event, "denied", "past", "allergy") >= LIKELY;
}

/** Whether it may say that the drug is taken no more, in words that no cue knows. */
export function mayHaveEnded(event: DrugEvent): boolean {
  const { mention, source } = event;
  if (source.row || mention.negated || mention.hypothetical || mention.status === "active") return false;
  if (isNearEnding(mention, source.tagged)) return !isDosed(mention, source.tagged) || !isFirmlyTaken(event);
  return !isFirmlyTaken(event) && likelihood(event, "past") >= LIKELY;
}

/** Whether a verdict may rest on an allergy. */
export function isFirmAllergy(event: DrugEvent): boolean {
  const { mention, source } = event;
  if (mention.status !== "allergy" && causedReaction(mention, source.tagged))
    return likelihood(event, "denied", "someone else's") < LIKELY && !isDoubtfulAllergy(mention, source.tagged);
  const least = isInAllergyList(mention, source.tagged) ? POSSIBLE : LIKELY;
  return likelihood(event, "allergy") >= least && !isDoubtfulAllergy(mention, source.tagged);
}
