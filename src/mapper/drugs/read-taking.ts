// What the words beside a drug say of taking it.
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import { sentenceAt } from "../../text/sentence.js";
import { NUMBER, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { hasRole, mentionsBeside } from "../qualifiers.js";
import { says } from "./drug-words.js";

/** ontology/rules/medication-places.tsv explains each. */
export type PlaceCue = "given" | "home" | "discharge" | "considered" | "refused" | "keeps";

const LIFTED_REACH = 4;
const DOSE_REACH = 3;
const FREQUENCY_REACH = 14;
const MOST_WORDS_BESIDE_ITEM = 2;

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

/** The cues of each sentence that has any. */
export function readPlaceCues({ tokens, sentences }: TaggedNote): Map<number, Set<PlaceCue>> {
  places ??= loadPhraseTable("medication-places.tsv", ({ cue }) => cue as PlaceCue);
  const cues = new Map<number, Set<PlaceCue>>();
  for (let at = 0; at < tokens.count; at++) {
    const phrase = places.longestAt(tokens, at);
    if (!phrase) continue;
    const sentence = sentenceAt(sentences, tokens.starts[at]);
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

/** Listed under allergies, but said to be safe: "sulfa (tolerates penicillin)", "penicillin allergy, delabeled". */
export function isTolerated({ firstToken, lastToken, status }: Mention, { tokens }: TaggedNote): boolean {
  if (status !== "allergy") return false;
  if (says(tokens, "lifted", lastToken + 1, lastToken + LIFTED_REACH)) return true;
  return says(tokens, "tolerates", firstToken - 1) && !says(tokens, "barely", firstToken - 2);
}

/** "Hold metformin for 48 hours" does not take the patient off it. */
export const isPartialStop = ({ lastToken }: Mention, { tokens }: TaggedNote): boolean =>
  says(tokens, "partial stop", lastToken + 1);

/** "Was on warfarin years ago", unlike "history of AF, on warfarin". */
export const wasTakenOnce = ({ firstToken, historical }: Mention, { tokens }: TaggedNote): boolean =>
  historical && says(tokens, "was", firstToken - 2);
