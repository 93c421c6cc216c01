// A number beside a test may be a limit that someone has set, and no result.

import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, SEMICOLON } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, NUMBER, type Tokens } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import type { WrittenValue } from "./read-value.js";
import type { ResultPlace } from "./result-place.js";
import { FLAGS, GOALS, testsListed, valueTable, valueWords } from "./value-words.js";

const BEFORE_GOAL_REACHED = valueWords("before goal reached");
const ORDERS = valueWords("order");
const CONDITIONS = valueWords("condition");
const CONDITION_VERBS = valueWords("condition verb");
const REPORTS = valueWords("reports");
const FOR = hashOf("for");
const TO = hashOf("to");
const NOUNS = valueWords("goal noun");
const NO = hashOf("no");
const BEFORE_ANSWER = wordSet(": ? |");
const BANDS = valueTable("band");
const BAND_LINKS = valueWords("band link");
const LEGEND_LABELS = valueWords("legend label");
const isDosedToRange = testsListed("dosed to a range");
const LONGEST_ORDER = 40;
const LONGEST_LABEL = 5;

export const isGoalAt = ({ hashes }: Tokens, at: number): boolean =>
  GOALS.has(hashes[at]) &&
  (!BEFORE_GOAL_REACHED.has(hashes[at - 1]) || (hashes[at - 1] === TO && !NOUNS.has(hashes[at])));

/** "Goal A1c", "hold if creatinine". */
export function isGoalBefore({ tokens, sentence }: ResultPlace, mention: Mention): boolean {
  if (mention.hypothetical) return true;
  for (let at = mention.firstToken - 1; at >= Math.max(sentence.firstToken, mention.firstToken - 4); at--) {
    if (tokens.hashes[at] === COMMA || tokens.hashes[at] === CLOSE_BRACKET || tokens.flags[at] & NUMBER) break;
    if (isGoalAt(tokens, at)) return true;
    if (CONDITIONS.has(tokens.hashes[at]) && CONDITION_VERBS.has(tokens.hashes[mention.lastToken + 1])) return true;
  }
  return false;
}

/** A line of a report's key, "A1c 5.7-6.4%: prediabetes", or of a checklist, "Pulse > 100: No". */
function isLegend({ tokens, sentence }: ResultPlace, mention: Mention, { lastToken }: WrittenValue): boolean {
  const { hashes } = tokens;
  const label = hashes.subarray(Math.max(sentence.firstToken, mention.firstToken - LONGEST_LABEL), mention.firstToken);
  if (!label.includes(COMMA) && label.some((hash) => LEGEND_LABELS.has(hash))) return true;
  let at = lastToken + 1;
  if (BEFORE_ANSWER.has(hashes[at]) && hashes[at + 1] === NO) return true;
  while (at < sentence.lastToken && BAND_LINKS.has(hashes[at])) at++;
  if (at > sentence.lastToken) return false;
  // "EF 55-60%: normal" is a result, unless the test's next band follows.
  const isGraded = at > lastToken + 1 && FLAGS.has(hashes[at]) && hashes[at + 1] === hashes[mention.firstToken];
  return isGraded || BANDS.longestAt(tokens, at) !== undefined;
}

/** A bound or range in an order or a rule: "give hydralazine for SBP > 180", "platelets < 50 require transfusion". */
export function isThreshold(place: ResultPlace, mention: Mention, value: WrittenValue): boolean {
  if (value.low === value.high) return false;
  if (isLegend(place, mention, value)) return true;
  const { tokens, sentence, limit } = place;
  const { hashes } = tokens;
  const isOrder = (hash: number) => ORDERS.has(hash) || GOALS.has(hash);
  // "On warfarin (INR 2.5-3.5)", but not "INR has been 2.5-3.5".
  const isLabel = (at: number) =>
    tokens.flags[at] & NUMBER || (hashes[at] === OPEN_BRACKET && tokens.flags[at + 1] & NUMBER);
  if (!value.comparator && isDosedToRange(place.lab) && isLabel(mention.lastToken + 1)) return true;
  if (!value.comparator)
    return (
      hashes.subarray(Math.max(sentence.firstToken, mention.firstToken - 4), mention.firstToken).some(isOrder) ||
      (hashes[mention.firstToken - 1] === FOR && !REPORTS.has(hashes[mention.firstToken - 2]))
    );
  if (sentence.section === "instructions" || sentence.section.endsWith("medications")) return true;
  for (let at = value.lastToken + 1; at < Math.min(limit, value.lastToken + 4) && hashes[at] !== SEMICOLON; at++) {
    if (hashes[at] === COMMA || tokens.flags[at] & NUMBER) break;
    if (ORDERS.has(hashes[at])) return true;
  }
  let isReason = false;
  for (let at = mention.firstToken - 1; at >= Math.max(sentence.firstToken, mention.firstToken - LONGEST_ORDER); at--) {
    if (hashes[at] === SEMICOLON) break;
    if (ORDERS.has(hashes[at]) || isGoalAt(tokens, at)) return true;
    // "Held for" reports, but "will be held for" does not.
    if (REPORTS.has(hashes[at])) return ORDERS.has(hashes[at - 2]) || GOALS.has(hashes[at - 2]);
    isReason ||= hashes[at] === FOR && at >= mention.firstToken - 3;
  }
  return isReason;
}
