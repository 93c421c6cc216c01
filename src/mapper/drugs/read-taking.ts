// What the words beside a drug say of taking it.
import { QUESTION_MARK } from "../../text/marks.js";
import { readNumber } from "../../text/read-number.js";
import { LINE_START, NUMBER, type Tokens, tokenText, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { cueOf, type Mention, type TaggedNote } from "../mention.js";
import { clauseOf, hasRole, mentionsFrom } from "../qualifiers.js";
import { findPhrase, says } from "./drug-words.js";
import { clauseStart, directionsEnd, isInDrugList, isWholeDrug, itemOf } from "./item.js";
import { lastMoveOf, placeCuesOf } from "./read-places.js";

const MODAL_REACH = 3;
const DOSE_REACH = 3;
const FREQUENCY_REACH = 14;
const LIST_REACH = 60;
const MOST_WORDS_BESIDE_ITEM = 2;

/** Whether a number or a word of a dose follows a drug. */
export function isDosed({ lastToken, sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const last = Math.min(sentences[sentence].lastToken, lastToken + DOSE_REACH);
  const hasNumber = tokens.flags.subarray(lastToken + 1, last + 1).some((flag) => flag & NUMBER);
  return hasNumber || hasRole(tokens, "regimen", lastToken + 1, last);
}

/** Whether the words before the next drug say how often this one is taken. */
export function isScheduled(mention: Mention, tagged: TaggedNote): boolean {
  const { firstToken, lastToken, sentence } = mention;
  const reach = Math.min(tagged.sentences[sentence].lastToken, lastToken + FREQUENCY_REACH);
  const next = mentionsFrom(tagged, lastToken + 1, reach).find(
    ({ concept }) => concept?.group === "drug" && concept !== mention.concept,
  );
  const last = next?.firstToken ?? reach;
  return hasRole(tagged.tokens, "frequency", Math.max(firstToken - 1, tagged.sentences[sentence].firstToken), last);
}

function countWords({ flags }: Tokens, first: number, last: number): number {
  let words = 0;
  for (let at = first; at <= last; at++) if (flags[at] & WORD) words++;
  return words;
}

/** With no cue, a drug counts as listed only after "takes", beside a dose or another drug, or as an item by itself. */
export function isListed(mention: Mention, tagged: TaggedNote): boolean {
  const { firstToken, lastToken } = mention;
  const { tokens } = tagged;
  const sentence = tagged.sentences[mention.sentence];
  const lead = firstToken - 2;
  if (lead >= sentence.firstToken && says(tokens, "no", lead) && tokens.flags[lead + 1] & WORD) return false;
  const first = Math.max(sentence.firstToken, firstToken - LIST_REACH);
  const last = Math.min(sentence.lastToken, lastToken + LIST_REACH);
  const otherWords =
    countWords(tokens, Math.max(first, sentence.bodyToken), firstToken - 1) + countWords(tokens, lastToken + 1, last);
  if (otherWords <= MOST_WORDS_BESIDE_ITEM || sentence.section === "assessment") return true;
  if (isDosed(mention, tagged) || says(tokens, "takes", first, firstToken - 1)) return true;
  return mentionsFrom(tagged, first, last).some((other) => isWholeDrug(other) && other.concept !== mention.concept);
}

/** "Aspirin and Plavix (has held the latter two)". */
function isAmongLastGivenUp(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  const last = Math.min(tagged.sentences[mention.sentence].lastToken, mention.lastToken + LIST_REACH);
  const remark = findPhrase(tokens, "last given up", mention.lastToken + 1, last);
  const count = remark && readNumber(tokens, remark.lastToken + 1)?.value;
  return !!count && mentionsFrom(tagged, mention.lastToken + 1, remark.firstToken).filter(isWholeDrug).length < count;
}

const isGivenUp = (mention: Mention, tagged: TaggedNote): boolean =>
  says(tagged.tokens, "given up", mention.lastToken + 1, itemOf(mention, tagged).topicLast) ||
  isAmongLastGivenUp(mention, tagged);

/** "Has taken lithium for ten years". */
function hasLongBeenTaken(mention: Mention, tagged: TaggedNote, last: number): boolean {
  const { tokens } = tagged;
  const { firstToken, lastToken } = mention;
  if (mention.date && mention.historical) return false;
  if (findPhrase(tokens, "has taken", firstToken - 2)?.lastToken !== firstToken - 1) return false;
  const span = findPhrase(tokens, "for", lastToken + 1, last);
  if (!span || !says(tokens, "long while", span.lastToken + 1, Math.min(last, span.lastToken + DOSE_REACH)))
    return false;
  return !["then", "not now"].some((list) => says(tokens, list, clauseStart(mention, tagged), last));
}

/** "And she still takes it", or an entry that ends "2021-present" or "- continue". */
export function isStillTaken(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  const item = itemOf(mention, tagged);
  const { last } = item;
  const first = mention.lastToken + 1;
  const closesItem = (at: number) => at >= last || (tokens.flags[at + 1] & (WORD | LINE_START | WIDE_GAP)) !== WORD;
  const ending = findPhrase(tokens, "open entry", first, last);
  // In "warfarin, leg swelling - ongoing" it is the swelling that goes on.
  const isOwn = ending && ending.firstToken <= directionsEnd(mention, tagged, item) + 1;
  const isOpenEntry = isOwn && closesItem(ending.lastToken) && !says(tokens, "another thing", first, ending.firstToken);
  const still = findPhrase(tokens, "still taken", first, last);
  const isStill = still && !says(tokens, "unsure", still.firstToken - MODAL_REACH, still.firstToken - 1);
  return Boolean(isOpenEntry || isStill || hasLongBeenTaken(mention, tagged, last)) && !isGivenUp(mention, tagged);
}

/** "Was on warfarin" and "took lithium but stopped it", unless the sentence says that it goes on. */
export function wasTakenThen(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  if (isGivenUp(mention, tagged)) return true;
  const then = findPhrase(tokens, "then", clauseStart(mention, tagged), mention.firstToken - 1);
  if (!then) return false;
  // In "was on warfarin and takes aspirin" the aspirin has a verb of its own.
  const cue = cueOf(tagged.tokens, mention, "status");
  if (cue && cue.firstToken > then.lastToken && !says(tokens, "bare cue", cue.firstToken)) return false;
  return !says(tokens, "goes on", then.lastToken + 1, itemOf(mention, tagged).last);
}

/** The tense of the cue that has a drug taken: "continue" is `present`, and "was started on" is `narrated`. */
export function tenseOf(mention: Mention, tagged: TaggedNote): "present" | "narrated" | undefined {
  const cue = cueOf(tagged.tokens, mention, "status");
  if (!cue) return undefined;
  const first = Math.max(tagged.sentences[mention.sentence].firstToken, cue.firstToken - MODAL_REACH);
  return (["present", "narrated"] as const).find((tense) => says(tagged.tokens, tense, first, cue.lastToken));
}

/** It is part of a story that then moves on: "he was started on steroids. Two months later ...". */
export function isLeftBehind(mention: Mention, tagged: TaggedNote): boolean {
  const { section, lastToken } = tagged.sentences[mention.sentence];
  if (section !== "none" && section !== "course") return false;
  const has = (list: string) =>
    says(tagged.tokens, list, clauseStart(mention, tagged), Math.min(lastToken, itemOf(mention, tagged).last));
  const cues = placeCuesOf(tagged);
  if (!has("story") || has("present") || has("takes") || cues.get(mention.sentence)?.has("discharge")) return false;
  if (mention.status === undefined && !isDosed(mention, tagged)) return true;
  return lastMoveOf(tagged) > mention.sentence;
}

/** "There was a time when she relied on zolpidem": a verb in the past tense leads to it, with no sign of a start or of now. */
export function isOnlyRecalled(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  const { section } = sentences[mention.sentence];
  if (isInDrugList(mention, tagged) || section === "assessment" || section === "instructions") return false;
  const [opening, last] = clauseOf(mention, tagged);
  const first = Math.max(opening, clauseStart(mention, tagged));
  const lead = mention.firstToken - 1;
  let isPast = false;
  for (let at = first; at <= lead && !isPast; at++)
    isPast =
      (hasRole(tokens, "past tense", at) && !says(tokens, "participle", at)) ||
      (at > 0 && says(tokens, "patient", at - 1) && /[^e]ed$/i.test(tokenText(tokens, at)));
  if (!isPast || placeCuesOf(tagged).get(mention.sentence)?.has("discharge")) return false;
  const isNow =
    hasRole(tokens, "now", opening, last) ||
    hasRole(tokens, "present tense", opening, lead) ||
    ["present", "goes on"].some((list) => says(tokens, list, opening, last));
  return !isNow && !says(tokens, "carries on", opening, lead);
}

/** Its clause says "this admission" or "in the emergency room". */
export const isOfVisit = (mention: Mention, tagged: TaggedNote): boolean =>
  ["now", "arrives"].some((role) => hasRole(tagged.tokens, role, ...clauseOf(mention, tagged)));

/** Whether a drug has a date, or its clause a verb in the past tense. */
export function isNarrated(mention: Mention, tagged: TaggedNote): boolean {
  const clause = clauseOf(mention, tagged);
  return !!mention.date || says(tagged.tokens, "story", ...clause) || says(tagged.tokens, "narrated", ...clause);
}

/** A line of shorthand with a dose: "Hypothyroidism - levothyroxine 75 mcg". */
export function isDosedEntry(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  const hasDose =
    says(tokens, "weight", mention.lastToken + 1, mention.lastToken + DOSE_REACH + 1) || isScheduled(mention, tagged);
  const followsWord =
    (tokens.flags[mention.firstToken - 1] & WORD) !== 0 &&
    !(tokens.flags[mention.firstToken] & (LINE_START | WIDE_GAP));
  return hasDose && !followsWord && !isNarrated(mention, tagged);
}

/** An overdose, a drug screen or a culture's sensitivities. */
export const isNoTreatment = (mention: Mention, tagged: TaggedNote): boolean =>
  mention.status === undefined &&
  says(tagged.tokens, "not a use", clauseStart(mention, tagged), mention.firstToken - 1);

/** "We will start lisinopril 10 mg daily", unlike "will start it after the scan". */
export function isPrescribedNow(mention: Mention, tagged: TaggedNote): boolean {
  const cue = cueOf(tagged.tokens, mention, "status");
  if (!cue || mention.date || !says(tagged.tokens, "prescribes", cue.firstToken)) return false;
  const isPutOff = says(tagged.tokens, "put off", clauseStart(mention, tagged), itemOf(mention, tagged).last);
  return !isPutOff && (isDosed(mention, tagged) || isScheduled(mention, tagged));
}

/** A sentence that is only a drug and its directions: "Warfarin 5 mg daily for his heart." */
export function isSignature(mention: Mention, tagged: TaggedNote): boolean {
  const { first, last } = itemOf(mention, tagged);
  const opens =
    first === mention.firstToken && first - tagged.sentences[mention.sentence].bodyToken <= MOST_WORDS_BESIDE_ITEM;
  return opens && isScheduled(mention, tagged) && !mention.date && !says(tagged.tokens, "story", first, last);
}

/** "Do you take aspirin?", with no "yes" to follow. */
export function isOnlyAsked({ sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const { lastToken } = sentences[sentence];
  return tokens.hashes[lastToken] === QUESTION_MARK && !says(tokens, "yes", lastToken + 1);
}
