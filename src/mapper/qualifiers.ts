// What the words around a mention add to the mapper's reading. Rules read the answers, and never the tokens.

import type { Concept } from "../ontology/concept.js";
import { cached } from "../platform/collections.js";
import { firstWhere } from "../text/first-where.js";
import { loadPhraseTable, readPhrases } from "../text/load-phrase-table.js";
import { COMMA, SEMICOLON } from "../text/marks.js";
import { PhraseTable } from "../text/phrase-table.js";
import { covers, type Tokens, WORD } from "../text/tokenize.js";
import type { Mention, TaggedNote } from "./mention.js";

export interface Qualifiers {
  /** It is only part of a heading, as in "Substance abuse history:". A heading answered with "none" is a denial instead. */
  isHeading: boolean;
  /** A denial that leaves open that the thing is present now: "no severe asthma". */
  mayBePresent: boolean;
  /** A denial that leaves open that it ever was: "no recent stroke". */
  mayHaveBeen: boolean;
  /** A denial of allergies that names no kind and makes no exception. */
  isBlanketDenial: boolean;
  /** A denial of "allergies", unlike "no allergic reaction", which is said of one dose or one transfusion. */
  deniesAllergies: boolean;
  /** "A second MI". */
  isRepeat: boolean;
}

const NEAR_TOKENS = 14;
const LONGEST_LIMIT = 3;
const LONGEST_PHRASE = 4;
const LONGEST_CLAUSE = 40;
const LONGEST_LIST_GAP = 5;

let roles: Map<string, PhraseTable<true>> | undefined;
let limits: PhraseTable<Record<"side" | "denies", string>> | undefined;

/** A table for each role, so that "once a day" does not hide the role of "once". */
function loadRoles(): Map<string, PhraseTable<true>> {
  const tables = new Map<string, PhraseTable<true>>();
  for (const [phrase, { role }] of readPhrases("qualifiers.tsv"))
    cached(tables, role, () => new PhraseTable<true>()).add(phrase, true);
  return tables;
}

/** Whether ontology/rules/qualifiers.tsv gives this role to a phrase that starts at any token from `first` to `last`. */
export function hasRole(tokens: Tokens, role: string, first: number, last = first): boolean {
  roles ??= loadRoles();
  const phrases = roles.get(role);
  for (let at = Math.max(first, 0); at <= Math.min(last, tokens.count - 1); at++) {
    if (phrases?.longestAt(tokens, at)) return true;
  }
  return false;
}

/** The first token of a phrase with this role that ends just before token `next`, or -1. */
export function roleBefore(tokens: Tokens, role: string, next: number): number {
  roles ??= loadRoles();
  const phrases = roles.get(role);
  for (let at = Math.max(0, next - LONGEST_PHRASE); at < next; at++)
    if (phrases?.longestAt(tokens, at, next)?.lastToken === next - 1) return at;
  return -1;
}

/** The "infected" of "not infected with HIV". */
export const isInsideDenial = (tokens: Tokens, { firstToken }: Mention): boolean =>
  hasRole(tokens, "inside denial", firstToken - 2, firstToken - 1);

/** The first item of the bare list that a mention goes on with, where no cue bears on either: "fever, gout, asthma". */
export function firstOfList(mention: Mention, tagged: TaggedNote): Mention | undefined {
  if (mention.cues?.length) return undefined;
  let item = mention;
  for (const before of mentionsFrom(tagged, clauseOf(mention, tagged)[0], mention.firstToken - 1).toReversed()) {
    if (before.nested || before.lastToken >= item.firstToken) continue;
    const isLinked =
      tagged.tokens.hashes[before.lastToken + 1] === COMMA && item.firstToken - before.lastToken <= LONGEST_LIST_GAP;
    if (!isLinked) break;
    if (before.cues?.length) return undefined;
    item = before;
  }
  return item === mention ? undefined : item;
}

/** The mentions that start from token `first` to token `last`. */
export function mentionsFrom({ mentions }: TaggedNote, first: number, last: number): Mention[] {
  const from = (token: number) => firstWhere(mentions.length, (at) => mentions[at].firstToken >= token);
  return mentions.slice(from(first), from(last + 1));
}

/** The first and last token of a mention's clause, and no more than a long sentence's worth where nothing is punctuated. */
export function clauseOf(mention: Mention, { tokens: { hashes }, sentences }: TaggedNote): [number, number] {
  const sentence = sentences[mention.sentence];
  let { firstToken: first, lastToken: last } = mention;
  const [floor, ceiling] = [first - LONGEST_CLAUSE, last + LONGEST_CLAUSE];
  while (first > Math.max(sentence.firstToken, floor) && hashes[first - 1] !== SEMICOLON) first--;
  while (last < Math.min(sentence.lastToken, ceiling) && hashes[last + 1] !== SEMICOLON) last++;
  return [first, last];
}

/** All the mentions of a mention's sentence. */
export function mentionsBeside({ sentence }: Mention, { mentions }: TaggedNote): Mention[] {
  const from = (index: number) => firstWhere(mentions.length, (at) => mentions[at].sentence >= index);
  return mentions.slice(from(sentence), from(sentence + 1));
}

/** The rows of ontology/rules/partial-denials.tsv whose words touch the mention, on the side that they name. */
function limitsOn({ firstToken, lastToken, sentence }: Mention, { tokens, sentences }: TaggedNote) {
  limits ??= loadPhraseTable("partial-denials.tsv", ({ side, denies }) => ({ side, denies }));
  const after = limits.longestAt(tokens, lastToken + 1, sentences[sentence].lastToken + 1);
  const found = after?.values.filter(({ side }) => side !== "before") ?? [];
  for (let at = Math.max(sentences[sentence].firstToken, firstToken - LONGEST_LIMIT); at < firstToken; at++) {
    const before = limits.longestAt(tokens, at, firstToken);
    if (before?.lastToken === firstToken - 1) found.push(...before.values.filter(({ side }) => side === "before"));
  }
  return found;
}

function isBlanketDenial(mention: Mention, { tokens, sentences }: TaggedNote): boolean {
  const sentence = sentences[mention.sentence];
  let before = mention.firstToken - 1;
  while (before >= sentence.firstToken && hasRole(tokens, "general", before)) before--;
  const isKind = before >= sentence.firstToken && tokens.flags[before] & WORD && !hasRole(tokens, "leads in", before);
  const after = mention.lastToken + (tokens.hashes[mention.lastToken + 1] === COMMA ? 2 : 1);
  const namesOne = hasRole(tokens, "to", after) && !hasRole(tokens, "general", after + 1);
  if (after <= sentence.lastToken && (namesOne || hasRole(tokens, "but", after))) return false;
  return !isKind || !mention.negated;
}

export function readQualifiers(mention: Mention, tagged: TaggedNote): Qualifiers {
  const { firstToken, lastToken, negated, historical, status } = mention;
  const { tokens } = tagged;
  const sentence = tagged.sentences[mention.sentence];
  const limited = negated || status ? limitsOn(mention, tagged) : [];
  const leavesOpen = (asked: string) => limited.some(({ denies }) => denies !== asked);
  return {
    isHeading: firstToken < sentence.bodyToken && !negated,
    mayBePresent: leavesOpen("now"),
    mayHaveBeen: leavesOpen("ever"),
    isBlanketDenial: isBlanketDenial(mention, tagged),
    deniesAllergies: negated && hasRole(tokens, "allergy", lastToken),
    isRepeat: historical && hasRole(tokens, "repeat", sentence.firstToken, sentence.lastToken),
  };
}

/** The first and last token that count as near. In a list of drugs, what lies past a comma or the next drug is said of another. */
function reachOf(mention: Mention, { tokens, sentences }: TaggedNote, others: readonly Mention[]): [number, number] {
  const sentence = sentences[mention.sentence];
  const drugs = others.filter(
    ({ concept, firstToken, lastToken }) =>
      concept?.group === "drug" && (lastToken < mention.firstToken || firstToken > mention.lastToken),
  );
  const stops = (at: number) =>
    mention.concept?.group === "drug" && (tokens.hashes[at] === COMMA || drugs.some((term) => covers(term, at)));
  let { firstToken: first, lastToken: last } = mention;
  while (first > Math.max(sentence.firstToken, mention.firstToken - NEAR_TOKENS) && !stops(first - 1)) first--;
  while (last < Math.min(sentence.lastToken, mention.lastToken + NEAR_TOKENS) && !stops(last + 1)) last++;
  return [first, last];
}

/** Whether one of the phrases, or a wanted concept that is not denied, stands near a mention. */
export function isNear(
  mention: Mention,
  tagged: TaggedNote,
  isWanted: (concept: Concept) => boolean,
  phrases?: PhraseTable<Concept>,
): boolean {
  const others = mentionsBeside(mention, tagged).filter((other) => other !== mention);
  const [first, last] = reachOf(mention, tagged, others);
  // In "asthma, but no sign of severe asthma" the phrase is the second mention's.
  const { hashes } = tagged.tokens;
  const namesakes = others.filter(
    ({ firstToken, negated, hypothetical, uncertain, subject }) =>
      firstToken !== mention.firstToken &&
      hashes[firstToken] === hashes[mention.firstToken] &&
      (negated || hypothetical || uncertain || subject !== mention.subject),
  );
  for (let at = first; phrases && at <= last; at++) {
    const found = phrases.longestAt(tagged.tokens, at);
    if (found && !namesakes.some((other) => at < other.firstToken && covers(other, found.lastToken))) return true;
  }
  return others.some(
    ({ concept, negated, firstToken, lastToken }) =>
      concept && isWanted(concept) && !negated && lastToken >= first && firstToken <= last,
  );
}
