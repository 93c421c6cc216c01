// How far the words of a denial reach: over the patient's whole history, or over one place at one moment.

import { COLON } from "../text/marks.js";
import type { SectionKind } from "../text/sentence.js";
import { tokenSpanOf, WORD } from "../text/tokenize.js";
import { findCue, type Mention, type TaggedNote } from "./mention.js";
import { clauseOf, hasRole, mentionsFrom, roleBefore } from "./qualifiers.js";

export interface Denial {
  /**
   * `history`: "no previous operations". `told`: "denies heart disease". `plain`: "No infection", and no more.
   * `look`: what one examination, operation, scan or day did not show. `bare`: any other.
   */
  basis: "history" | "told" | "plain" | "look" | "bare";
  /** It names a kind, a place or an occasion: "no cosmetic surgery", "no prior surgery on this shoulder". */
  isNarrowed: boolean;
  /** "No angina during the walk". */
  isOfOccasion: boolean;
  /** Its words reach back over a whole life: "never smoked", but not "does not smoke" under a social history. */
  isEver: boolean;
  /** "No recent falls or fractures". */
  isOfLate: boolean;
  /** It answers a form: "Depression: no". */
  isAnswer: boolean;
  /** It follows "but", and so may be about what went before: "a slipped disc, but never had surgery". */
  isContrast: boolean;
  /** In a review of systems, which asks how the patient is. */
  isReviewed: boolean;
  /** "No longer afebrile", "home once afebrile". */
  isUnmet: boolean;
}

/** In characters, as from "history" to the "negative" of "history is otherwise negative for". */
const HISTORY_REACH = 30;

const BUT_REACH = 5;

const HISTORIES = new Set<SectionKind>(["past history", "surgical history", "social history"]);
const LOOKS = new Set<SectionKind>(["examination", "studies", "procedure"]);

/** Whether a word of its own stands just before the term: "no withdrawal seizures". */
function namesKind(mention: Mention, { tokens, sentences }: TaggedNote): boolean {
  const before = mention.firstToken - 1;
  if (before < sentences[mention.sentence].bodyToken || !(tokens.flags[before] & WORD)) return false;
  return findCue(mention, "negated")?.end !== tokens.ends[before] && !hasRole(tokens, "any kind", before);
}

/** "No infected teeth" and "the wound is not infected" deny no other infection. */
const isOfOneThing = ({ firstToken, lastToken }: Mention, { tokens }: TaggedNote): boolean =>
  firstToken === lastToken && hasRole(tokens, "of one thing", firstToken);

/** "No seizures in the ambulance". */
function isPlaced({ lastToken, sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const after = lastToken + 1;
  return (
    after <= sentences[sentence].lastToken && hasRole(tokens, "in", after) && !hasRole(tokens, "whole life", after)
  );
}

/** "Her history is unchanged, and she denies headache" is no denial of a history. */
function saysHistory(mention: Mention, { tokens, sentences }: TaggedNote): boolean {
  const [past, denial] = [findCue(mention, "historical"), findCue(mention, "negated")];
  if (!past || past.start === mention.date?.start) return false;
  const { lastToken } = tokenSpanOf(tokens, past);
  const { section, bodyToken } = sentences[mention.sentence];
  if (HISTORIES.has(section) && lastToken < bodyToken) return false;
  if (!denial) return true;
  const isApart = hasRole(tokens, "and", lastToken, tokenSpanOf(tokens, denial).firstToken);
  return !isApart && denial.start - past.end < HISTORY_REACH;
}

function isOfLate(mention: Mention, { tokens }: TaggedNote): boolean {
  const cue = findCue(mention, "negated");
  if (!cue || cue.start >= mention.start) return false;
  const { firstToken, lastToken } = tokenSpanOf(tokens, cue);
  return hasRole(tokens, "of late", firstToken, lastToken + 1);
}

function saysEver(mention: Mention, tagged: TaggedNote, [first, last]: [number, number]): boolean {
  const { tokens } = tagged;
  const after = mention.lastToken + 1;
  // A form answers after its label: "Tobacco use: never".
  const reach = tokens.hashes[after] === COLON ? after + 1 : after;
  const isEver = hasRole(tokens, "ever", first, reach) || hasRole(tokens, "in life", after, last);
  return isEver || saysHistory(mention, tagged);
}

function basisOf(mention: Mention, tagged: TaggedNote, isEver: boolean): Denial["basis"] {
  const { tokens, sentences } = tagged;
  const { section, bodyToken } = sentences[mention.sentence];
  const [first, last] = clauseOf(mention, tagged);
  const after = mention.lastToken + 1;
  if (isPlaced(mention, tagged)) return "look";
  // "A concussion without loss of consciousness" is of that day, under whatever heading.
  if (roleBefore(tokens, "without", mention.firstToken) >= 0 && !isEver) return "look";
  if (isEver || HISTORIES.has(section)) return "history";
  if (mention.date || hasRole(tokens, "moment", first, last)) return "look";
  // A form's answer is the patient's word: "Cancer: no".
  if (hasRole(tokens, "says", first, last) || (tokens.hashes[after] === COLON && !LOOKS.has(section))) return "told";
  if (section === "review of systems") return "bare";
  const isPlace = ({ concept, nested, negated }: Mention) =>
    !nested && !negated && (concept?.group === "anatomy" || concept?.group === "procedure");
  const isLook = hasRole(tokens, "looked", first, last) || mentionsFrom(tagged, first, last).some(isPlace);
  if (isLook || LOOKS.has(section)) return "look";
  for (let at = Math.max(first, bodyToken); at < mention.firstToken; at++)
    if (!hasRole(tokens, "any kind", at)) return "bare";
  return "plain";
}

export function readDenial(mention: Mention, tagged: TaggedNote): Denial {
  const { section, bodyToken } = tagged.sentences[mention.sentence];
  const isEver = saysEver(mention, tagged, clauseOf(mention, tagged));
  return {
    basis: basisOf(mention, tagged, isEver),
    isNarrowed: namesKind(mention, tagged) || isPlaced(mention, tagged) || isOfOneThing(mention, tagged),
    isOfOccasion: isPlaced(mention, tagged) && hasRole(tagged.tokens, "occasion", mention.lastToken + 1),
    isEver,
    isOfLate: isOfLate(mention, tagged),
    isAnswer: tagged.tokens.hashes[mention.lastToken + 1] === COLON,
    isContrast: hasRole(tagged.tokens, "but", Math.max(bodyToken, mention.firstToken - BUT_REACH), mention.firstToken),
    isReviewed: section === "review of systems",
    isUnmet:
      hasRole(tagged.tokens, "own denial", mention.firstToken) &&
      roleBefore(tagged.tokens, "unmet", mention.firstToken) >= 0,
  };
}
