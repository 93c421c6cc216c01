import { conceptsOf, type Piece, rewrite } from "./piece.js";
import type { Vocabulary } from "./vocabulary.js";

const LIST = "concept ((comma|or|and|slash)+ concept)* (comma? etc)?";

const listAfter = (lead: string) =>
  `concept (taking? open ${lead} (comma|means)? ${LIST} close | comma? ${lead} (comma|means)? ${LIST} (?=$|stop|window))`;

/** Folds into each concept its short form, its examples and its exceptions. */
export function readConcepts(quantities: readonly Piece[], { isA }: Vocabulary): Piece[] {
  const isWithin = (pieces: Piece[], head: Piece) =>
    conceptsOf(pieces).every((concept) => conceptsOf([head]).some((broader) => isA(concept, broader)));

  let pieces = rewrite(quantities, "(concept|test) open (concept|test) ((or|slash|comma) test)? close", (match) =>
    conceptsOf(match).length === conceptsOf([match[0]]).length ? match[0] : undefined,
  );
  // "Tuberculosis infection".
  pieces = rewrite(pieces, "concept concept", ([first, second]) => (isWithin([first], second) ? first : undefined));
  pieces = rewrite(pieces, "test test+", (match) => (conceptsOf(match).length === 1 ? match[0] : undefined));
  pieces = rewrite(pieces, listAfter("like"), ([head, ...examples]) => ({
    ...head,
    concepts: conceptsOf([head, ...examples.filter((example) => !isWithin([example], head))]),
  }));
  pieces = rewrite(pieces, listAfter("except"), ([head, ...rest]) =>
    isWithin(rest, head) ? { ...head, except: conceptsOf(rest) } : undefined,
  );
  // "Aspirin or another NSAID" is any NSAID, but "another cancer" is one other than the trial's own.
  return rewrite(pieces, "concept (comma|or)+ other concept", (match) =>
    isWithin([match[0]], match[match.length - 1]) ? match.filter(({ role }) => role !== "other") : undefined,
  );
}
