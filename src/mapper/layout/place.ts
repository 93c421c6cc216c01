import { PIPE } from "../../text/marks.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import type { SectionKind, Sentence } from "../../text/sentence.js";
import { covers, LINE_START, type Tokens, WIDE_GAP } from "../../text/tokenize.js";
import { applyEffect, type Effect } from "../context/load-cue-rules.js";
import type { Cue, Mention } from "../mention.js";

/** A sentence in its note, with the terms of the lexicon that it holds. */
export interface Place {
  tokens: Tokens;
  sentences: readonly Sentence[];
  index: number;
  sentence: Sentence;
  terms: readonly Mention[];
}

/** Some tokens in a row. Both indexes are inclusive. */
export interface Run {
  firstToken: number;
  lastToken: number;
}

export const LISTS_PROBLEMS = new Set<SectionKind>(["past history", "diagnoses", "surgical history"]);

/** Gives a mention an attribute, with some tokens as its cue. */
export function mark({ starts, ends }: Tokens, mention: Mention, effect: Effect, cue: Run): void {
  applyEffect(mention, effect, starts[cue.firstToken], ends[cue.lastToken]);
}

/** Takes back an attribute that a cue gave. */
export function unmark(mention: Mention, attribute: Exclude<Cue["attribute"], "subject">): void {
  if (attribute === "status") mention.status = undefined;
  else mention[attribute] = false;
  const cues = mention.cues?.filter((cue) => cue.attribute !== attribute);
  mention.cues = cues?.length ? cues : undefined;
}

/** The record only names it: neither a statement nor a denial. */
export function leaveOpen(tokens: Tokens, mention: Mention, cue: Run): void {
  unmark(mention, "negated");
  mark(tokens, mention, "hypothetical", cue);
}

/** The first token from `first` to `last` that starts a phrase of a table, or one past `last`. */
export function findPhrase(tokens: Tokens, phrases: PhraseTable<unknown>, first: number, last: number): number {
  let at = first;
  while (at <= last && !phrases.longestAt(tokens, at, last + 1)) at++;
  return at;
}

export const isInTerm = ({ terms }: Place, at: number): boolean => terms.some((term) => covers(term, at));

/** Whether a pipe, a tab or three spaces come before a token, or it is a pipe. Two spaces may be a slip. */
export function startsCell({ text, hashes, flags, starts, ends }: Tokens, at: number): boolean {
  if (hashes[at] === PIPE || hashes[at - 1] === PIPE) return true;
  if ((flags[at] & (WIDE_GAP | LINE_START)) !== WIDE_GAP) return false;
  return starts[at] - ends[at - 1] > 2 || text.slice(ends[at - 1], starts[at]).includes("\t");
}
