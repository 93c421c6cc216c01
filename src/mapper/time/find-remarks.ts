// What a note says that may end a problem or take it back, without denying it.

import type { Concept } from "../../ontology/concept.js";
import type { Sentence } from "../../text/sentence.js";
import type { Span } from "../../text/span.js";
import { type Mention, sensesOf, type TaggedNote } from "../mention.js";
import { hasRole, mentionsFrom } from "../qualifiers.js";

/** What a note may say of an earlier one's problems without naming them. ontology/rules/qualifiers.tsv explains each. */
export type Remark = "withdrawn" | "amended" | "misfiled" | "recovered" | "delivered" | "weaned";

/** The sentences of a note that hold a phrase with this role, and do not only look forward to it. */
export function findRemarks(tagged: TaggedNote, role: Remark): (Span & { mentions: Mention[] })[] {
  const mayBeAwaited = !["withdrawn", "amended", "misfiled"].includes(role);
  return tagged.sentences.flatMap(({ start, end, firstToken, lastToken }) => {
    const says = (wanted: string) => hasRole(tagged.tokens, wanted, firstToken, lastToken);
    if (!says(role) || (mayBeAwaited && says("not yet"))) return [];
    return { start, end, mentions: mentionsFrom(tagged, firstToken, lastToken) };
  });
}

/** The diagnoses that an operation ended with, if they have others in place of one that it began with. */
export function findReplacement(
  tagged: TaggedNote,
  sought: Concept,
  isAlike: (concept: Concept) => boolean,
): Span | undefined {
  const { tokens, sentences } = tagged;
  const listed = (role: string) =>
    sentences.filter(({ section, headingSentence }) => {
      const heading = sentences[headingSentence];
      return section === "diagnoses" && heading && hasRole(tokens, role, heading.firstToken, heading.bodyToken - 1);
    });
  const namedIn = (list: Sentence[]) =>
    list.flatMap(({ firstToken, lastToken }) => mentionsFrom(tagged, firstToken, lastToken).flatMap(sensesOf));
  const before = namedIn(listed("preoperative"));
  if (!before.includes(sought)) return undefined;
  const after = listed("postoperative");
  const named = namedIn(after);
  const isKept =
    named.some(isAlike) || after.some(({ bodyToken, lastToken }) => hasRole(tokens, "same", bodyToken, lastToken));
  if (isKept || named.every((concept) => before.includes(concept))) return undefined;
  return { start: after[0].start, end: after[after.length - 1].end };
}
