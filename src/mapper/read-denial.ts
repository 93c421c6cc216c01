// How far the words of a denial reach: over the patient's whole history, or over one place at one moment.

import { COLON } from "../text/marks.js";
import type { SectionKind } from "../text/sentence.js";
import { WORD } from "../text/tokenize.js";
import type { Mention, TaggedNote } from "./mention.js";
import { clauseOf, hasRole, mentionsFrom } from "./qualifiers.js";

export interface Denial {
  /**
   * `history`: "no previous operations". `told`: "denies heart disease". `plain`: "No infection", and no more.
   * `look`: what one examination, operation, scan or day did not show. `bare`: any other.
   */
  basis: "history" | "told" | "plain" | "look" | "bare";
  /** It names a kind, a place or an occasion: "no cosmetic surgery", "no prior surgery on this shoulder". */
  isNarrowed: boolean;
  /** In a review of systems, which asks how the patient is. */
  isReviewed: boolean;
}

/** In characters, as from "history" to the "negative" of "history is otherwise negative for". */
const HISTORY_REACH = 30;

const BUT_REACH = 5;

const LOOKS = new Set<SectionKind>(["examination", "studies", "procedure"]);

function namesKind({ firstToken, sentence, concept }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const { bodyToken } = sentences[sentence];
  const lead = Math.max(bodyToken, firstToken - BUT_REACH);
  // "A slipped disc, but never had surgery" is of the disc.
  if (concept?.group === "procedure" && hasRole(tokens, "but", lead, firstToken)) return true;
  const before = firstToken - 1;
  return before >= bodyToken && (tokens.flags[before] & WORD) !== 0 && !hasRole(tokens, "any kind", before);
}

/** "No seizures in the ambulance". */
function isPlaced({ lastToken, sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const after = lastToken + 1;
  return (
    after <= sentences[sentence].lastToken && hasRole(tokens, "in", after) && !hasRole(tokens, "whole life", after)
  );
}

/** "Her history is unchanged, and she denies headache" is no denial of a history. */
function isOfHistory({ cues = [], sentence, date }: Mention, { sentences }: TaggedNote): boolean {
  const [past, denial] = ["historical", "negated"].map((wanted) => cues.find(({ attribute }) => attribute === wanted));
  const { section } = sentences[sentence];
  if (section === "past history" || section === "surgical history" || section === "social history") return true;
  return past !== undefined && past.start !== date?.start && (!denial || denial.start - past.end < HISTORY_REACH);
}

function basisOf(mention: Mention, tagged: TaggedNote): Denial["basis"] {
  const { tokens, sentences } = tagged;
  const { section, bodyToken } = sentences[mention.sentence];
  const [first, last] = clauseOf(mention, tagged);
  const after = mention.lastToken + 1;
  const isEver = hasRole(tokens, "ever", first, after) || hasRole(tokens, "in life", after, last);
  if (isPlaced(mention, tagged)) return "look";
  if (isEver || isOfHistory(mention, tagged)) return "history";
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
  const isReviewed = tagged.sentences[mention.sentence].section === "review of systems";
  return {
    basis: basisOf(mention, tagged),
    isNarrowed: namesKind(mention, tagged) || isPlaced(mention, tagged),
    isReviewed,
  };
}
