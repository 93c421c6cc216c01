import { COLON, COMMA, SEMICOLON } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import type { TokenSpan } from "../../text/span.js";
import { hashOf, type Tokens, WORD } from "../../text/tokenize.js";
import type { FoundDate } from "./find-dates.js";
import { valueWords } from "./value-words.js";

const MOST_WORDS_TO_LATER_DATE = 9;
const MOST_WORDS_FROM_EARLIER_DATE = 7;
const BREAKS = valueWords("date break");
const NOT_WHEN = valueWords("not when");
const ADJECTIVES = valueWords("date adjective");
const DATE_LINKS = valueWords("date link");
const PRESENT = valueWords("present");
const OPENERS = valueWords("date opener");
const IN = hashOf("in");
const AND = hashOf("and");

/** Of "MIs in 2079, 2085 and 2090", the last is the one that a time window asks about. */
function lastOfList(hashes: Int32Array, dates: readonly FoundDate[], first: number): FoundDate {
  let last = first;
  const continues = (date: FoundDate, next?: FoundDate) =>
    next &&
    next.earliest > date.latest &&
    hashes.subarray(date.lastToken + 1, next.firstToken).every((hash) => DATE_LINKS.has(hash));
  while (continues(dates[last], dates[last + 1])) last++;
  return dates[last];
}

/** The date that a sentence gives to the event at `span`: the next in its clause, or else the one before. */
export function dateOfEvent(
  { hashes, flags }: Tokens,
  sentence: Sentence,
  span: Pick<TokenSpan, "firstToken" | "lastToken">,
  dates: readonly FoundDate[],
): FoundDate | undefined {
  const position = dates.findIndex((date) => date.firstToken > span.lastToken);
  const later = position < 0 ? undefined : dates[position];
  const earlier = dates.findLast((date) => date.lastToken < span.firstToken);
  const isAdjective = (date: FoundDate) => ADJECTIVES.has(hashes[date.firstToken]) && flags[date.lastToken + 1] & WORD;

  if (later && !isAdjective(later)) {
    let words = 0;
    let at = span.lastToken + 1;
    for (; at < later.firstToken; at++) {
      // "MI, 2081" keeps its date; "MI, CABG 2081" does not.
      if (hashes[at] === SEMICOLON || BREAKS.has(hashes[at]) || (hashes[at] === COMMA && at < later.firstToken - 2))
        break;
      if (hashes[at] === COMMA && at === later.firstToken - 2 && hashes[at + 1] !== IN) break;
      if (flags[at] & WORD) words++;
    }
    if (at === later.firstToken && words <= MOST_WORDS_TO_LATER_DATE) return lastOfList(hashes, dates, position);
  }
  if (!earlier || NOT_WHEN.has(hashes[earlier.firstToken - 1])) return undefined;
  const opensSentence = earlier.firstToken - sentence.bodyToken <= 3 && OPENERS.has(hashes[sentence.bodyToken]);
  const leads = opensSentence || earlier.firstToken <= sentence.bodyToken || hashes[earlier.lastToken + 1] === COLON;
  let words = 0;
  for (let at = earlier.lastToken + 1; at < span.firstToken; at++) {
    if (PRESENT.has(hashes[at])) return undefined;
    if (!leads && (hashes[at] === COMMA || hashes[at] === SEMICOLON || hashes[at] === AND || BREAKS.has(hashes[at])))
      return undefined;
    if (flags[at] & WORD) words++;
  }
  if (isAdjective(earlier)) return words <= 4 ? earlier : undefined;
  return leads || words <= MOST_WORDS_FROM_EARLIER_DATE ? earlier : undefined;
}
