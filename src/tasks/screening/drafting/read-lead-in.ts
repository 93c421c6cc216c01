import { holds, type Kind, type Piece, rewrite } from "./grammar/piece.js";
import type { Entry } from "./sources/split-criteria.js";

/**
 * What a line does to the list after it.
 * - `choice`: the entries make one criterion, as inclusions do under "one of the following".
 * - `plain`: each entry is read with the line's own words before it: "History of any of the following".
 * - `preamble`: it only announces the list.
 * - `opaque`: it may narrow the entries in a way that is not understood: "Cohort B".
 */
export type LeadIn = "choice" | "plain" | "preamble" | "opaque";

const CHOICE =
  /\b(?:(?:any|one|two|three|\d)(?: or more| one)? of|either|at least (?:one|two|three|\d)\b.*following)\b/i;
const GROUP =
  /\b(?:cohorts?|arms?|groups?|parts?|phase|controls?|cases|only|caregivers?|parents?|providers?|clinicians?|donors?)\b/i;
const ANNOUNCES = /\b(?:criteria|eligible|included|excluded)\b/i;

export const withoutListWords = (pieces: readonly Piece[]): Piece[] =>
  rewrite(pieces, "anyof | allof | following | label | means", () => []);

/** Whether the line names something that could be a criterion by itself. */
export const namesThing = (pieces: readonly Piece[]): boolean =>
  holds(pieces, "concept|test|level|range|period|count|amount|age|female|male");

export function readLeadIn(
  { text, isListed }: Pick<Entry, "text" | "isListed">,
  pieces: readonly Piece[],
  kind: Kind,
): LeadIn {
  const denies = holds(pieces, "no|not|excluded");
  if (kind === "inclusion" ? CHOICE.test(text) && !denies : holds(pieces, "allof")) return "choice";
  if (
    holds(withoutListWords(pieces), "^ (must|with|no|not|history|current|window|anchor|taking|allergy|stop|comma)* $")
  ) {
    return "plain";
  }
  const narrows =
    GROUP.test(text) || namesThing(pieces) || holds(pieces, "window|except") || (kind === "inclusion" && denies);
  const isTitle = !/[:.]$/.test(text);
  return !narrows && !isListed && (isTitle || ANNOUNCES.test(text)) ? "preamble" : "opaque";
}
