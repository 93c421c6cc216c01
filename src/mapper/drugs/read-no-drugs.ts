// A statement that the patient takes nothing at all. It can rule a patient out, so every word of it must be known.
import { cached } from "../../platform/collections.js";
import { COLON, COMMA, HYPHEN, PERIOD, SEMICOLON, SLASH } from "../../text/marks.js";
import type { SectionKind, Sentence } from "../../text/sentence.js";
import { NUMBER, type Tokens } from "../../text/tokenize.js";
import type { TaggedNote } from "../mention.js";
import { hasRole } from "../qualifiers.js";
import { findPhrase, says } from "./drug-words.js";

const PLAIN_MARKS = [COLON, COMMA, HYPHEN, PERIOD, SEMICOLON];
/** There, "she is on no medications" may be said of one problem, one time or a relative. */
const NARROW_SECTIONS: readonly SectionKind[] = [
  "family history",
  "allergies",
  "review of systems",
  "procedure",
  "course",
  "assessment",
  "instructions",
  "stopped medications",
  "discharge medications",
];
const FREQUENCY_REACH = 8;

/** The first token from `first` on that is neither plain punctuation nor a phrase of the list. */
function skip(tokens: Tokens, list: string, first: number, last: number): number {
  let at = first;
  while (at <= last) {
    const end = PLAIN_MARKS.includes(tokens.hashes[at]) ? at : findPhrase(tokens, list, at)?.lastToken;
    if (end === undefined) break;
    at = end + 1;
  }
  return at;
}

/** "Current medications:", unlike "Ocular meds:" and "New medications:". */
const headsAllDrugs = (tokens: Tokens, heading: Sentence | undefined): boolean =>
  !!heading && skip(tokens, "whole list", heading.firstToken, heading.bodyToken - 1) >= heading.bodyToken;

function saysNoDrugs({ tokens, sentences }: TaggedNote, index: number): boolean {
  const { section, headingSentence, bodyToken, lastToken } = sentences[index];
  if (NARROW_SECTIONS.includes(section) || bodyToken > lastToken) return false;
  const isList = section === "medications";
  if (isList && !headsAllDrugs(tokens, sentences[headingSentence])) return false;
  const first = skip(tokens, "before no drugs", bodyToken, lastToken);
  if (first > lastToken) return false;
  const opensList =
    isList &&
    (index === headingSentence ||
      (index === headingSentence + 1 && sentences[headingSentence].bodyToken > sentences[headingSentence].lastToken));
  const phrase =
    findPhrase(tokens, "no drugs", first) ?? (opensList ? findPhrase(tokens, "empty list", first) : undefined);
  return !!phrase && skip(tokens, "after no drugs", phrase.lastToken + 1, lastToken) > lastToken;
}

const statements = new WeakMap<TaggedNote, number>();

/** The last sentence that says so, if there is one. */
export function sentenceOfNoDrugs(tagged: TaggedNote): Sentence | undefined {
  const { sentences } = tagged;
  const has = (kind: SectionKind) => sentences.some(({ section }) => section === kind);
  // In a procedure note, "MEDICATIONS: None" means no sedation.
  const find = () =>
    has("procedure") && !has("allergies") ? -1 : sentences.findLastIndex((_, at) => saysNoDrugs(tagged, at));
  return sentences[cached(statements, tagged, find)];
}

/** Enough to cast doubt on an older list: the words occur, in any sentence, and are not "for" one problem. */
export function mayTakeNothing(tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  let phrase = findPhrase(tokens, "no drugs", 0, tokens.count - 1);
  while (phrase && says(tokens, "for", phrase.lastToken + 1))
    phrase = findPhrase(tokens, "no drugs", phrase.lastToken + 1, tokens.count - 1);
  return phrase !== undefined || sentenceOfNoDrugs(tagged) !== undefined;
}

/** Whether a note doses anything, which may be a drug that the vocabulary lacks: "10 mg daily". */
export function statesDose({ tokens }: TaggedNote): boolean {
  for (let at = 1; at < tokens.count; at++) {
    const isAmount = tokens.flags[at - 1] & NUMBER && says(tokens, "weight", at) && tokens.hashes[at + 1] !== SLASH;
    if (isAmount && hasRole(tokens, "frequency", at, at + FREQUENCY_REACH)) return true;
  }
  return false;
}
