// A pulse of 150 on a treadmill, or a temperature of 28 on bypass, is not the patient's own at rest.

import { COMMA, SEMICOLON } from "../../text/marks.js";
import { NUMBER, WORD } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import type { ResultPlace } from "./result-place.js";
import { NOT, phrasesForTests, testsListed, valueWords } from "./value-words.js";

const mayBeProvoked = testsListed("may be provoked");
const provocationAt = phrasesForTests("provoked");
const reportAt = phrasesForTests("provoked report");
const AT_REST = valueWords("at rest");
/** In tokens. */
const FURTHEST_AFTER = 4;
const LONGEST_REPORT = 80;

/** Whether the value from token `first` to `last` was taken under a strain. The nearest words that say decide. */
export function isProvoked(
  { tokens, sentence, limit, lab }: ResultPlace,
  test: Mention,
  first: number,
  last: number,
): boolean {
  if (!mayBeProvoked(lab)) return false;
  const { hashes, flags } = tokens;
  for (let at = last + 1; at < Math.min(limit, last + FURTHEST_AFTER); at++) {
    if (AT_REST.has(hashes[at])) return false;
    if (hashes[at] === COMMA || hashes[at] === SEMICOLON || flags[at] & NUMBER) break;
    if (provocationAt(tokens, at, lab) !== undefined) return true;
  }
  const isExamined = sentence.section === "vitals" || sentence.section === "examination";
  const earliest = Math.max(isExamined ? sentence.firstToken : 0, first - LONGEST_REPORT);
  for (let at = first - 1; at >= earliest; at--) {
    if (AT_REST.has(hashes[at])) return false;
    if (reportAt(tokens, at, lab) !== undefined && !NOT.has(hashes[at - 1])) return true;
    // In "dyspnea on exertion and a pulse of 110" the words are the symptom's.
    const isOfTest = at > test.lastToken || at === sentence.firstToken || !(flags[at - 1] & WORD);
    if (isOfTest && at >= sentence.firstToken && provocationAt(tokens, at, lab) !== undefined) return true;
  }
  return false;
}
