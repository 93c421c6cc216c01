// How far the words of a denial reach: over the patient's whole history, or over one place at one moment.

import { COLON } from "../text/marks.js";
import type { SectionKind } from "../text/sentence.js";
import { WORD } from "../text/tokenize.js";
import type { Mention, TaggedNote } from "./mention.js";
import { clauseOf, hasRole, mentionsFrom } from "./qualifiers.js";

export interface Denial {
  /**
   * `history`: "no previous operations". `told`: "denies heart disease". `look`: what one examination, operation, scan or
   * specimen did not show. `bare`: any other, such as a review of systems.
   */
  basis: "history" | "told" | "look" | "bare";
  /** It names a kind, a place or an occasion: "no cosmetic surgery", "no prior surgery on this shoulder". */
  isNarrowed: boolean;
}

const LOOKS = new Set<SectionKind>(["examination", "studies", "procedure"]);

function isNarrowed({ firstToken, lastToken, sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const { bodyToken, lastToken: end } = sentences[sentence];
  const [before, after] = [firstToken - 1, lastToken + 1];
  if (before >= bodyToken && tokens.flags[before] & WORD && !hasRole(tokens, "any kind", before)) return true;
  return after <= end && hasRole(tokens, "in", after) && !hasRole(tokens, "whole life", after);
}

function basisOf(mention: Mention, tagged: TaggedNote): Denial["basis"] {
  const { tokens, sentences } = tagged;
  const { section } = sentences[mention.sentence];
  const [first, last] = clauseOf(mention, tagged);
  const isWholeLife = hasRole(tokens, "whole life", mention.lastToken + 1) && hasRole(tokens, "had", first, last);
  const isOfHistory = mention.historical || isWholeLife || hasRole(tokens, "ever", first, mention.lastToken + 1);
  if (isOfHistory || section === "social history") return "history";
  if (section === "review of systems") return "bare";
  if (hasRole(tokens, "says", first, last)) return "told";
  // A form's answer: "Cancer: no".
  if (tokens.hashes[mention.lastToken + 1] === COLON && !LOOKS.has(section)) return "told";
  const isPlace = ({ concept, nested, negated }: Mention) =>
    !nested && !negated && (concept?.group === "anatomy" || concept?.group === "procedure");
  const isLook = hasRole(tokens, "looked", first, last) || mentionsFrom(tagged, first, last).some(isPlace);
  return isLook || LOOKS.has(section) ? "look" : "bare";
}

export function readDenial(mention: Mention, tagged: TaggedNote): Denial {
  return { basis: basisOf(mention, tagged), isNarrowed: isNarrowed(mention, tagged) };
}
