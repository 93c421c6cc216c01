// Words that keep a result from being taken at its number: "hemolyzed", "has doubled", "since recovered".

import { COLON, COMMA, HYPHEN, SEMICOLON, SLASH } from "../../text/marks.js";
import { hashOf, NUMBER, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import type { ResultPlace } from "./result-place.js";
import {
  FLAGS,
  isOneOf,
  LINKS,
  NEW_CLAUSE,
  NOT,
  phrasesForTests,
  testsListed,
  valueTable,
  valueWords,
} from "./value-words.js";

const SPOILED = valueTable("spoiled");
const NO_RESULT = valueTable("no result");
const overtakenAt = phrasesForTests("overtaken");
const OWN_SUBJECTS = valueWords("own subject");
const SAMPLES = valueWords("sample");
const CHANGED = valueTable("changed");
const driftsSlowly = testsListed("drifts slowly");
const FURTHEST_REMARK = 16;
const isEasilySpoiled = testsListed("easily spoiled");
const FURTHEST_SAMPLE = 8;
const LONGEST_PANEL = 24;
const REFERS_BACK = valueWords("refers back");
const FROM = hashOf("from");

/** "Hemolyzed potassium", "a hemolyzed sample showed potassium". */
export function isSpoiledBefore({ tokens, sentence, lab }: ResultPlace, { firstToken }: Mention): boolean {
  const { hashes, flags } = tokens;
  // "A hemolyzed sample showed sodium 139, potassium 5.6".
  const passesOthers = isEasilySpoiled(lab);
  const first = Math.max(sentence.firstToken, firstToken - (passesOthers ? LONGEST_PANEL : FURTHEST_SAMPLE));
  for (let at = firstToken - 1; at >= first; at--) {
    const hash = hashes[at];
    if (!(flags[at] & WORD)) {
      const isPassed = passesOthers || hash === COLON || (hash === COMMA && SAMPLES.has(hashes[at - 1]));
      if (!isPassed || hash === SEMICOLON) break;
    } else if (REFERS_BACK.has(hash)) break;
    else if (SPOILED.longestAt(tokens, at)?.values[0] === "far") {
      // In "AST 80 (hemolyzed sample), K 5.6" the word is the last test's.
      const before = at - 1 - Number(!(flags[at - 1] & (WORD | NUMBER)));
      if (before >= sentence.firstToken && (flags[before] & NUMBER || NOT.has(hashes[before]))) return false;
      return (
        at === firstToken - 1 || hashes.subarray(Math.max(first, at - 2), at + 3).some((near) => SAMPLES.has(near))
      );
    }
  }
  return false;
}

export const isPressure = isOneOf(["systolic blood pressure", "diastolic blood pressure"]);

/** The last token of a blood pressure that cannot be read as a pair: "BP 48/palp". */
export function findBrokenPair(place: ResultPlace, { lastToken }: Mention): number | undefined {
  const { hashes, flags } = place.tokens;
  if (!place.group) return undefined;
  let at = lastToken + 1;
  while (at < place.limit && LINKS.has(hashes[at])) at++;
  const isPair = at + 2 < place.limit && flags[at] & NUMBER && hashes[at + 1] === SLASH;
  return isPair && !place.dates.some(({ firstToken }) => firstToken === at) ? at + 2 : undefined;
}

/** The last token of "(specimen hemolyzed)" after token `after`. Where no value is given, "TNP" will do as well. */
export function findSpoiled(
  { tokens, limit, dates }: ResultPlace,
  after: number,
  hasValue: boolean,
): number | undefined {
  let isNear = true;
  for (let at = after + 1; at < Math.min(limit, after + FURTHEST_REMARK); at++) {
    const found = SPOILED.longestAt(tokens, at) ?? (hasValue ? undefined : NO_RESULT.longestAt(tokens, at));
    if (found && (isNear || found.values[0] === "far")) return found.lastToken;
    const hash = tokens.hashes[at];
    const date = dates.find(({ firstToken }) => firstToken === at);
    if (date) at = date.lastToken;
    else if (tokens.flags[at] & NUMBER || NOT.has(hash)) break;
    else if (tokens.flags[at] & WORD) isNear &&= LINKS.has(hash) || SAMPLES.has(hash) || FLAGS.has(hash);
  }
  return undefined;
}

/** A newer result that the note does not give: "rising creatinine", "platelets markedly decreased", "platelets --". */
export function readUnstated({ tokens, limit, lab, sentence }: ResultPlace, test: Mention): Measurement | undefined {
  const { hashes, flags, starts, ends } = tokens;
  if (test.negated || driftsSlowly(lab)) return undefined;
  const spanning = (first: number, last: number) => ({ start: starts[first], end: ends[last], date: test.date });
  const before = test.firstToken - 1;
  if (before >= sentence.firstToken && CHANGED.longestAt(tokens, before, test.firstToken))
    return spanning(before, test.lastToken);
  for (let at = test.lastToken + 1; at < Math.min(limit, test.lastToken + FURTHEST_REMARK); at++) {
    const isEmptyCell = hashes[at] === HYPHEN && hashes[at + 1] === HYPHEN && !(at + 2 < limit && flags[at + 2] & WORD);
    const last = isEmptyCell ? at + 1 : CHANGED.longestAt(tokens, at, limit)?.lastToken;
    if (last !== undefined) return spanning(test.firstToken, last);
    if (!LINKS.has(hashes[at])) break;
  }
  return undefined;
}

/** The last token of "since fully recovered", where that follows an abnormal value. */
export function findOvertaken({ tokens, limit, lab }: ResultPlace, after: number, { low, high }: Measurement) {
  const { normal } = lab;
  if (!normal || ((low ?? -Infinity) >= normal.low && (high ?? Infinity) <= normal.high)) return undefined;
  // In "BP 160/90, and the headache has resolved", it is something else that has.
  let [isOwnClause, hasOtherSubject] = [true, false];
  for (let at = after + 1; at < Math.min(limit, after + FURTHEST_REMARK) && !NOT.has(tokens.hashes[at]); at++) {
    const hash = tokens.hashes[at];
    const last = overtakenAt(tokens, at, lab, limit);
    if (NEW_CLAUSE.has(hash)) isOwnClause = hasOtherSubject = false;
    else if (last === undefined && tokens.flags[at] & WORD)
      hasOtherSubject ||= !isOwnClause && !LINKS.has(hash) && !OWN_SUBJECTS.has(hash);
    if (last === undefined || hasOtherSubject) continue;
    // In "Cr 1.8, back to baseline", the value is the new one.
    const isOfValue = tokens.hashes[last + 1] === FROM || (last > at && at <= after + 2);
    return isOfValue ? undefined : last;
  }
  return undefined;
}
