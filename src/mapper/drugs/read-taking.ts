// What the words beside a drug say of taking it.
import { cached } from "../../platform/collections.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import { type PhraseTable, wordSet } from "../../text/phrase-table.js";
import { type Sentence, sentenceAt } from "../../text/sentence.js";
import { hashOf, LINE_START, NUMBER, type Tokens, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { hasRole, mentionsBeside } from "../qualifiers.js";
import { wordsForPeople } from "../words-for-people.js";
import { findPhrase, says } from "./drug-words.js";
import { clauseStart, cueOf, isInDrugList, itemOf } from "./item.js";
import { daysStated } from "./read-course.js";

/** ontology/rules/medication-places.tsv explains each. */
export type PlaceCue = "given" | "home" | "discharge" | "considered" | "refused" | "keeps" | "none" | "later";

const MODAL_REACH = 3;
const LONGEST_PAUSE_DAYS = 21;
const INTENT_REACH = 5;
const LONGEST_SUBLIST = 20;
const LONGEST_LABEL = 4;
const DOSE_REACH = 3;
const FREQUENCY_REACH = 14;
const MOST_WORDS_BESIDE_ITEM = 2;

const QUESTION_MARK = hashOf("?");
const PEOPLE = wordSet(wordsForPeople().join(" "));

let places: PhraseTable<PlaceCue> | undefined;

/** Whether a number or a word of a dose follows a drug. */
export function isDosed({ lastToken, sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const last = Math.min(sentences[sentence].lastToken, lastToken + DOSE_REACH);
  const hasNumber = tokens.flags.subarray(lastToken + 1, last + 1).some((flag) => flag & NUMBER);
  return hasNumber || hasRole(tokens, "regimen", lastToken + 1, last);
}

/** Whether the words before the next drug say how often this one is taken. */
export function isScheduled(mention: Mention, tagged: TaggedNote): boolean {
  const { firstToken, lastToken, sentence } = mention;
  const next = mentionsBeside(mention, tagged).find(
    (other) => other.concept?.group === "drug" && other.concept !== mention.concept && other.firstToken > lastToken,
  );
  const last = Math.min(next?.firstToken ?? tagged.sentences[sentence].lastToken, lastToken + FREQUENCY_REACH);
  return hasRole(tagged.tokens, "frequency", Math.max(firstToken - 1, tagged.sentences[sentence].firstToken), last);
}

/** "Takes no medications", unlike "takes no medications for pain" and "her mother takes no medications". */
function isWholeStatement(tokens: Tokens, sentence: Sentence, first: number, last: number): boolean {
  const isOwn = sentence.section !== "family history" && sentence.section !== "allergies";
  const lead = Math.max(sentence.firstToken, first - FREQUENCY_REACH);
  if (!isOwn || says(tokens, "not of all", lead, first - 1)) return false;
  for (let at = lead; at < first; at++) if (PEOPLE.has(tokens.hashes[at])) return false;
  const after = (findPhrase(tokens, "at all", last + 1)?.lastToken ?? last) + 1;
  const goesOn = after <= sentence.lastToken && tokens.flags[after] & WORD && !says(tokens, "and", after);
  return !goesOn && !says(tokens, "except", after, Math.min(sentence.lastToken, after + MODAL_REACH));
}

const placeCues = new WeakMap<TaggedNote, Map<number, Set<PlaceCue>>>();

/** The cues of each sentence that has any, in order. */
export const placeCuesOf = (tagged: TaggedNote) => cached(placeCues, tagged, () => readPlaceCues(tagged));

function readPlaceCues({ tokens, sentences }: TaggedNote): Map<number, Set<PlaceCue>> {
  places ??= loadPhraseTable("medication-places.tsv", ({ cue }) => cue as PlaceCue);
  const cues = new Map<number, Set<PlaceCue>>();
  for (let at = 0; at < tokens.count; at++) {
    const phrase = places.longestAt(tokens, at);
    if (!phrase) continue;
    const sentence = sentenceAt(sentences, tokens.starts[at]);
    if (phrase.values[0] === "none" && !isWholeStatement(tokens, sentences[sentence], at, phrase.lastToken)) continue;
    cues.set(sentence, (cues.get(sentence) ?? new Set<PlaceCue>()).add(phrase.values[0]));
    at = phrase.lastToken;
  }
  return cues;
}

/** With no cue, a drug counts as listed only after "takes", beside a dose or another drug, or as an item by itself. */
export function isListed(mention: Mention, tagged: TaggedNote): boolean {
  const { firstToken, lastToken } = mention;
  const { tokens } = tagged;
  const sentence = tagged.sentences[mention.sentence];
  const lead = firstToken - 2;
  if (lead >= sentence.firstToken && says(tokens, "no", lead) && tokens.flags[lead + 1] & WORD) return false;
  const wordsIn = (from: number, to: number) => tokens.flags.subarray(from, to).filter((flag) => flag & WORD).length;
  const otherWords = wordsIn(sentence.bodyToken, firstToken) + wordsIn(lastToken + 1, sentence.lastToken + 1);
  if (otherWords <= MOST_WORDS_BESIDE_ITEM || sentence.section === "assessment") return true;
  if (says(tokens, "takes", sentence.firstToken, firstToken - 1) || isDosed(mention, tagged)) return true;
  return mentionsBeside(mention, tagged).some(
    ({ concept, nested }) => concept?.group === "drug" && !nested && concept !== mention.concept,
  );
}

/** "Was on warfarin" and "took lithium but stopped it", unless the sentence says that it goes on. */
export function wasTakenThen(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  if (says(tokens, "given up", mention.lastToken + 1, itemOf(mention, tagged).topicLast)) return true;
  const then = findPhrase(tokens, "then", clauseStart(mention, tagged), mention.firstToken - 1);
  if (!then) return false;
  // In "was on warfarin and takes aspirin" the aspirin has a verb of its own.
  const cue = cueOf(mention, tagged, "status");
  if (cue && cue.firstToken > then.lastToken && !says(tokens, "bare cue", cue.firstToken)) return false;
  return !says(tokens, "goes on", then.lastToken + 1, itemOf(mention, tagged).last);
}

const MARKS = ["discontinued", "not taking", "paused"] as const;

/** Whether an entry stands under a short line such as "Not-Taking/PRN". */
function isUnderNotTaking(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  if (!isInDrugList(mention, tagged)) return false;
  const floor = Math.max(sentences[mention.sentence].headingSentence + 1, mention.sentence - LONGEST_SUBLIST);
  for (let at = mention.sentence - 1; at >= floor; at--) {
    const { firstToken, lastToken } = sentences[at];
    if (lastToken - firstToken > LONGEST_LABEL || !(tokens.flags[firstToken] & LINE_START)) continue;
    if (says(tokens, "live", firstToken)) break;
    if (says(tokens, "under not taking", firstToken)) return true;
  }
  return false;
}

/** A record system's mark on an entry: "[DISCONTINUED] warfarin", "(Patient not taking: Reported on 3/2/2024)". */
export function markOf(mention: Mention, tagged: TaggedNote): (typeof MARKS)[number] | undefined {
  const { tokens } = tagged;
  const { first, entryLast } = itemOf(mention, tagged);
  const own = MARKS.find((mark) => {
    // A mark in square brackets stands before its drug, and any other after it.
    const leads = findPhrase(tokens, mark, Math.min(first, mention.firstToken - MODAL_REACH), mention.firstToken - 1);
    if (leads && tokens.text[tokens.starts[leads.firstToken]] === "[") return true;
    const follows = findPhrase(tokens, mark, mention.lastToken + 1, entryLast);
    if (!follows) return false;
    const after = follows.lastToken + 1;
    const isOfNext =
      tokens.text[tokens.starts[follows.firstToken]] === "[" && (tokens.flags[after] & (WORD | LINE_START)) === WORD;
    return !isOfNext;
  });
  return own ?? (isUnderNotTaking(mention, tagged) ? "not taking" : undefined);
}

/** A hold, or a stop that is brief or still to come, does not take the patient off a drug. */
export function isPartialStop(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  const sentence = sentences[mention.sentence];
  const cue = cueOf(mention, tagged, "status");
  if (markOf(mention, tagged) === "paused" || (cue && says(tokens, "hold", cue.firstToken, cue.lastToken))) return true;
  const isOwnCue = cue && cue.firstToken >= sentence.bodyToken;
  if (
    isOwnCue &&
    says(tokens, "not yet", Math.max(sentence.firstToken, cue.firstToken - INTENT_REACH), cue.firstToken - 1)
  )
    return true;
  // What follows a list is said of all of it: "stop aspirin and Plavix a week before surgery".
  const { entryLast } = itemOf(mention, tagged);
  const last = isInDrugList(mention, tagged)
    ? entryLast
    : Math.min(sentence.lastToken, mention.lastToken + FREQUENCY_REACH);
  if (says(tokens, "for a while", clauseStart(mention, tagged), mention.firstToken - 1) && isOwnCue) return true;
  const from = Math.max(mention.lastToken, isOwnCue ? cue.lastToken : 0) + 1;
  if (says(tokens, "for a while", from, last)) return true;
  if (isOwnCue && says(tokens, "order", cue.firstToken) && says(tokens, "condition", from, last)) return true;
  const days =
    isOwnCue && !says(tokens, "finished", cue.firstToken) ? daysStated(tokens, from, itemOf(mention, tagged).last) : 0;
  return days > 0 && days <= LONGEST_PAUSE_DAYS;
}

/** Whether a word of ending stands near a drug, whatever the cues made of it. */
export const isNearEnding = (mention: Mention, tagged: TaggedNote): boolean => {
  const { first, last } = itemOf(mention, tagged);
  return says(tagged.tokens, "may end", Math.max(first - 2, clauseStart(mention, tagged)), last);
};

/** "Did not take her pain medication today" denies one dose. */
export const deniesOneDose = (mention: Mention, tagged: TaggedNote): boolean =>
  says(tagged.tokens, "one dose", mention.lastToken + 1, itemOf(mention, tagged).last);

/** The tense of the cue that has a drug taken: "continue" is `present`, and "was started on" is `narrated`. */
export function tenseOf(mention: Mention, tagged: TaggedNote): "present" | "narrated" | undefined {
  const cue = cueOf(mention, tagged, "status");
  if (!cue) return undefined;
  const first = Math.max(tagged.sentences[mention.sentence].firstToken, cue.firstToken - MODAL_REACH);
  return (["present", "narrated"] as const).find((tense) => says(tagged.tokens, tense, first, cue.lastToken));
}

const lastMoves = new WeakMap<TaggedNote, number>();

/** It is part of a story that then moves on: "he was started on steroids. Two months later ...". */
export function isLeftBehind(mention: Mention, tagged: TaggedNote): boolean {
  const { section, lastToken } = tagged.sentences[mention.sentence];
  if (section !== "none" && section !== "course") return false;
  const has = (list: string) =>
    says(tagged.tokens, list, clauseStart(mention, tagged), Math.min(lastToken, itemOf(mention, tagged).last));
  const cues = placeCuesOf(tagged);
  if (!has("story") || has("present") || has("takes") || cues.get(mention.sentence)?.has("discharge")) return false;
  if (mention.status === undefined && !isDosed(mention, tagged)) return true;
  const lastMove = cached(lastMoves, tagged, () => [...cues].findLast(([, each]) => each.has("later"))?.[0] ?? -1);
  return lastMove > mention.sentence;
}

/** An overdose, a drug screen or a culture's sensitivities. */
export const isNoTreatment = (mention: Mention, tagged: TaggedNote): boolean =>
  mention.status === undefined &&
  says(tagged.tokens, "not a use", clauseStart(mention, tagged), mention.firstToken - 1);

/** "We will start lisinopril 10 mg daily", unlike "will start it after the scan". */
export function isPrescribedNow(mention: Mention, tagged: TaggedNote): boolean {
  const cue = cueOf(mention, tagged, "status");
  if (!cue || mention.date || !says(tagged.tokens, "prescribes", cue.firstToken)) return false;
  const isPutOff = says(tagged.tokens, "put off", clauseStart(mention, tagged), itemOf(mention, tagged).last);
  return !isPutOff && (isDosed(mention, tagged) || isScheduled(mention, tagged));
}

export function isRestart(mention: Mention, tagged: TaggedNote): boolean {
  const cue = cueOf(mention, tagged, "status");
  return cue !== undefined && says(tagged.tokens, "restart", cue.firstToken);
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

/** "Avoid NSAIDs" and "no aspirin for a week before surgery" do not say that none is taken. */
export function isWeakDenial(mention: Mention, tagged: TaggedNote): boolean {
  const cue = cueOf(mention, tagged, mention.status === "declined" ? "status" : "negated");
  if (says(tagged.tokens, "for a while", mention.lastToken + 1, itemOf(mention, tagged).last)) return true;
  return cue !== undefined && says(tagged.tokens, "advice", cue.firstToken - 1, cue.firstToken + 1);
}
