// Most values have no date, but words such as "on arrival" and "now" still say which is the latest.

import { COMMA, SEMICOLON } from "../../text/marks.js";
import { hashOf, NUMBER, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention } from "../mention.js";
import type { ResultPlace } from "./result-place.js";
import { LINKS, testsListed, valueTable } from "./value-words.js";

export type Timing = Measurement["timing"];

const PHRASES = valueTable("timing");
const LABELS = valueTable("timing label");
const FROM = hashOf("from");
const isJudgedByPeak = testsListed("judged by peak");
const RESULT_SECTIONS = ["labs", "vitals", "examination"];
/** In tokens. */
const FURTHEST_PHRASE = 60;
const FURTHEST_LABEL = 3;

/** The words that start at token `at` and say when a value was taken. */
export function timingAt(place: ResultPlace, at: number, limit = place.limit) {
  const { tokens, lab } = place;
  const phrase = PHRASES.longestAt(tokens, at, limit);
  const label = LABELS.longestAt(tokens, at, limit);
  const found = phrase && !(label && label.lastToken > phrase.lastToken) ? phrase : label;
  if (!found) return undefined;
  const [kind] = found.values;
  const timing = (kind !== "extreme" ? kind : isJudgedByPeak(lab) ? "peak" : "past") as Timing;
  return { timing, lastToken: found.lastToken, isLabel: found === label };
}

/** "Baseline creatinine", and "On admission, sodium 130, creatinine 2". */
export function timingBefore(place: ResultPlace, { firstToken }: Mention): Timing {
  const { tokens, sentence } = place;
  let isNear = true;
  for (let at = firstToken - 1; at >= Math.max(sentence.firstToken, firstToken - FURTHEST_PHRASE); at--) {
    const hash = tokens.hashes[at];
    if (hash === SEMICOLON && tokens.flags[at - 1] & WORD) return undefined;
    isNear &&= hash !== COMMA && !(tokens.flags[at] & NUMBER) && at >= firstToken - FURTHEST_LABEL;
    const found = timingAt(place, at, firstToken);
    if (!found || (found.isLabel && !isNear)) continue;
    // The label may be the end of a phrase: "last admission".
    const whole = PHRASES.longestAt(tokens, at - 1);
    if (whole && whole.lastToken >= at && at > sentence.firstToken) continue;
    // In "previously healthy, with a creatinine of 2", the word is not about the result.
    const isOfResult =
      isNear || found.timing === "initial" || found.timing === "current" || !(tokens.flags[found.lastToken + 1] & WORD);
    return isOfResult && !(tokens.flags[at - 1] & NUMBER && at > sentence.firstToken) ? found.timing : undefined;
  }
  return timingOfSection(place);
}

/** "ADMISSION LABS:" holds for each line under it. */
function timingOfSection({ tokens, sentence, note }: ResultPlace): Timing {
  const heading = RESULT_SECTIONS.includes(sentence.section) ? note?.sentences[sentence.headingSentence] : undefined;
  for (let at = heading?.firstToken ?? 0; heading && at < heading.bodyToken; at++) {
    const found = PHRASES.longestAt(tokens, at);
    if (found) return found.values[0] as Timing;
  }
  return undefined;
}

/** "7.1 on arrival". In "7.1 now 11.2" and "1.8 baseline 1.0" the words are the next value's. */
export function timingAfter(place: ResultPlace, lastToken: number) {
  const { tokens, limit } = place;
  const { hashes, flags } = tokens;
  let at = lastToken + 1;
  while (at < Math.min(limit, lastToken + 3) && flags[at] & WORD && LINKS.has(hashes[at]) && !timingAt(place, at)) at++;
  const found = at < limit ? timingAt(place, at) : undefined;
  // "Up from baseline" and "prior to surgery" do not say that this value is that.
  if (!found || found.isLabel) return undefined;
  if (found.timing !== "current") return found;
  let next = found.lastToken + 1;
  while (next < limit && flags[next] & WORD && LINKS.has(hashes[next]) && hashes[next] !== FROM) next++;
  const leadsOn = found.lastToken === at && next < limit && flags[next] & NUMBER;
  return leadsOn ? undefined : found;
}
