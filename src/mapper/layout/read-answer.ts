import { CLOSE_BRACKET, COLON, HYPHEN, OPEN_BRACKET, QUESTION_MARK, SLASH, UNDERSCORE } from "../../text/marks.js";
import { wordMap, wordSet } from "../../text/phrase-table.js";
import { CAPITALISED, hashOf, LINE_START, NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { wordsForPeople } from "../words-for-people.js";
import { endsLine } from "./find-heading.js";
import { LAYOUT_WORDS } from "./layout-words.js";

/** What a form says of an item. `open` is nothing: an empty box, a blank, "N/A". */
export interface Answer {
  value: "yes" | "no" | "past" | "open" | "family";
  firstToken: number;
  lastToken: number;
}

const ANSWERS = LAYOUT_WORDS.table("answer");
for (const relative of wordsForPeople("family"))
  for (const side of ["", "maternal ", "paternal "]) ANSWERS.add(side + relative, "family");

// A cross by itself may mean "yes" or "no".
const GLYPHS = wordMap<Answer["value"]>({ "☑ ☒ ⊠ ■ ◼ ▣ ● ◉ ⦿ ✓ ✔ ✅ √": "yes", "☐ □ ▢ ◻ ❏ ❑ ⬜ ○ ◯ ✗ ✘ ❌": "open" });
const TICKS = wordSet("x ✓ ✔ √ ✗ ✘ × * •");
const CLOSERS = wordMap({ "[": hashOf("]"), "(": CLOSE_BRACKET, "{": hashOf("}") });
export const YES_OR_NO = wordMap<Answer["value"]>({ "yes y": "yes", "no n": "no", "unknown unsure": "open" });
const CHOICES = LAYOUT_WORDS.map("choice", (value) => value as Answer["value"]);
const SIGNS = wordMap<Answer["value"]>({ "+ y": "yes", "- n": "no" });
const [OR, SODIUM] = ["or", "na"].map(hashOf);
const LONGEST_BLANK = 40;
const LONGEST_NEXT_LABEL = 8;

const opensBox = (hash: number) => GLYPHS.has(hash) || CLOSERS.has(hash) || hash === UNDERSCORE;

/** The box that starts at a token: "[x]", "( )", "☐", "_x_" or "___". One with a sign, as "[-]", may say no. */
export function readBox({ hashes, flags, count }: Tokens, firstToken: number): Answer | undefined {
  if (firstToken >= count || !opensBox(hashes[firstToken])) return undefined;
  const glyph = GLYPHS.get(hashes[firstToken]);
  if (glyph) return { value: glyph, firstToken, lastToken: firstToken };
  const closer = CLOSERS.get(hashes[firstToken]);

  let value: Answer["value"] = "open";
  let at = firstToken + 1;
  for (; at < firstToken + LONGEST_BLANK && at < count && (closer || !(flags[at] & SPACED)); at++) {
    const mark = TICKS.has(hashes[at]) ? "yes" : closer && SIGNS.get(hashes[at]);
    if (mark && value === "open") value = mark;
    else if (hashes[at] !== UNDERSCORE) break;
  }
  if (closer) return hashes[at] === closer ? { value, firstToken, lastToken: at } : undefined;
  return at > firstToken + 1 ? { value, firstToken, lastToken: at - 1 } : undefined;
}

/** A "yes" or "no" beside a box, which is no first word of an item such as "No known allergies". */
function choiceAt(tokens: Tokens, at: number): Answer["value"] | undefined {
  const { hashes, flags } = tokens;
  const goesOn = (flags[at + 1] & (WORD | CAPITALISED | WIDE_GAP | LINE_START)) === WORD;
  return goesOn && hashes[at + 1] !== OR ? undefined : (YES_OR_NO.get(hashes[at]) ?? CHOICES.get(hashes[at]));
}

/** The choice made among boxes: "☐ Yes ☒ No", "Yes [x] No [ ]" or "Y / [N]". */
export function readChoice(tokens: Tokens, firstToken: number): Answer | undefined {
  const { hashes, flags } = tokens;
  // Its first box comes first, or after one word.
  if (
    flags[firstToken] & WORD
      ? !opensBox(hashes[firstToken + 1]) && hashes[firstToken + 1] !== SLASH
      : !opensBox(hashes[firstToken])
  )
    return undefined;
  const chosen: Answer["value"][] = [];
  const offered = new Set<Answer["value"]>();
  let at = firstToken;
  let boxes = 0;
  let isYesOrNo = false;
  while (at === firstToken || !(flags[at] & LINE_START)) {
    const start = hashes[at] === SLASH && at > firstToken ? at + 1 : at;
    const isRinged =
      CLOSERS.has(hashes[start]) &&
      CLOSERS.get(hashes[start]) === hashes[start + 2] &&
      YES_OR_NO.has(hashes[start + 1]);
    const before = isRinged ? undefined : readBox(tokens, start);
    const word = isRinged ? start + 1 : (before?.lastToken ?? start - 1) + 1;
    const value = choiceAt(tokens, word);
    if (!value || offered.has(value)) break;
    const isRingedNext = YES_OR_NO.has(hashes[word + 2]) && CLOSERS.has(hashes[word + 1]);
    const box =
      before ?? (isRinged || isRingedNext || flags[word + 1] & LINE_START ? undefined : readBox(tokens, word + 1));
    offered.add(value);
    isYesOrNo ||= YES_OR_NO.has(hashes[word]);
    if (box || isRinged) boxes++;
    if (isRinged || box?.value === "yes") chosen.push(value);
    at = (isRinged ? word + 1 : Math.max(word, box?.lastToken ?? word)) + 1;
  }
  // By itself, "☐ Past" may open an item such as "Past Surgery".
  return boxes > (isYesOrNo || endsLine(tokens, at) ? 0 : 1)
    ? { value: chosen.length === 1 ? chosen[0] : "open", firstToken, lastToken: at - 1 }
    : undefined;
}

/** Whether the label of another field starts at a token, with only a space before it: "Gout? No Asthma? Yes". */
function startsLabel({ hashes, flags }: Tokens, first: number): boolean {
  if (!(flags[first] & CAPITALISED)) return false;
  let at = first + 1;
  while (at < first + LONGEST_NEXT_LABEL && (flags[at] & (WORD | LINE_START)) === WORD) at++;
  if (hashes[at] === COLON || hashes[at] === QUESTION_MARK) return true;
  // "Gout No Asthma Yes" has no marks, but ends in an answer.
  while (at < first + LONGEST_BLANK && (flags[at] & (WORD | LINE_START)) === WORD) at++;
  return YES_OR_NO.has(hashes[at - 1]) && flags[at - 1] & flags[first - 1] & CAPITALISED ? at > first + 1 : false;
}

/** Whether nothing goes on from the token before `next`. In "no fever" and "n/v" something does. */
export function closesField(tokens: Tokens, next: number): boolean {
  const { hashes, flags, count } = tokens;
  if (next >= count || flags[next] & (LINE_START | WIDE_GAP)) return true;
  if (flags[next] & WORD) return startsLabel(tokens, next);
  // A date may follow, as in "No 3/4/21" and "Yes 2019".
  if (flags[next] & NUMBER) {
    const isYear =
      tokens.ends[next] - tokens.starts[next] === 4 &&
      (endsLine(tokens, next + 1) || (flags[next + 1] & WIDE_GAP) !== 0);
    return (isYear || hashes[next + 1] === SLASH) && (flags[next] & SPACED) !== 0;
  }
  const isGlued = !(flags[next] & SPACED) && (flags[next + 1] & (WORD | NUMBER)) !== 0 && !(flags[next + 1] & SPACED);
  const joins = hashes[next] === SLASH || hashes[next] === HYPHEN || hashes[next] === OPEN_BRACKET;
  return hashes[next] !== COLON && !(isGlued && joins);
}

/** The answer in words or boxes that starts at a token. */
export function readAnswer(tokens: Tokens, firstToken: number): Answer | undefined {
  const choice = readChoice(tokens, firstToken);
  if (choice) return choice;
  const { hashes, flags } = tokens;
  let match = ANSWERS.longestAt(tokens, firstToken);
  // A phrase does not run into the next line: "No", and then "History".
  for (let at = firstToken + 1; match && at <= match.lastToken; at++)
    if (flags[at] & LINE_START) match = ANSWERS.longestAt(tokens, firstToken, at);
  if (!match || !closesField(tokens, match.lastToken + 1)) return undefined;
  // "Na  140" is a result.
  if (hashes[firstToken] === SODIUM && flags[firstToken + 1] & NUMBER && !endsLine(tokens, firstToken + 1))
    return undefined;
  return { value: match.values[0] as Answer["value"], firstToken, lastToken: match.lastToken };
}
