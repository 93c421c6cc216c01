import { loadWordLists } from "./load-phrase-table.js";
import {
  CLOSE_BRACKET,
  COLON,
  COMMA,
  HYPHEN,
  OPEN_BRACKET,
  PERIOD,
  PIPE,
  QUESTION_MARK,
  SEMICOLON,
  SLASH,
} from "./marks.js";
import { wordSet } from "./phrase-table.js";
import {
  CAPITALISED,
  hashOf,
  LINE_START,
  NUMBER,
  PARAGRAPH_START,
  SPACED,
  type Tokens,
  tokenText,
  UPPER_CASE,
  WIDE_GAP,
  WORD,
} from "./tokenize.js";

const EXCLAMATION_MARK = hashOf("!");
/** These open an item even in the middle of a line. The last two are what Word's bullets become in plain text. */
const SURE_BULLETS = "• ◦ ▪ ‣ ▸ ► ➢ ➤ \uf0b7 \uf0a7";
const OPENS_ITEM = wordSet(SURE_BULLETS);
const OPENS_ROW = wordSet("yes no y n");
const MAY_OPEN_ITEM = wordSet("* · #");
const BULLETS = wordSet(`${SURE_BULLETS} - * # · ∙ ● ■ ¿ \ufffd`);
/** Any symbol may serve as a bullet, unless it is a box, a tick or a sign. */
const SYMBOL = /^(?![☐☑☒□■▢◻◼○●◯◉⊠✓✔✗✘✕❌✅°©®™])[>~^§¤»›\p{So}]/u;
const ENUMERATIONS = ["a b c d e f g h", "i ii iii iv v vi", "1 2 3 4 5 6 7 8 9 10 11 12"].map((series) =>
  series.split(" ").map(hashOf),
);
/** Each enumerator, with the one that follows it. */
const NEXT_ENUMERATOR = new Map(ENUMERATIONS.flatMap((series) => series.map((hash, at) => [hash, series[at + 1]])));
export const SENTENCE_WORDS = loadWordLists("sentence-words.tsv");
const TITLES = SENTENCE_WORDS.set("title");
const ABBREVIATIONS = SENTENCE_WORDS.set("abbreviation");
const SIGNATURE_WORDS = SENTENCE_WORDS.set("dosing");
const CONNECTIVES = SENTENCE_WORDS.set("connective");
const MAY_ANSWER = SENTENCE_WORDS.set("answer");

const SHORTEST_WRAPPED_LINE = 58;
/** Before a lower-case word, a shorter line may have been wrapped. */
const SHORTEST_NARROW_LINE = 36;
const LONGEST_WRAPPED_LINE = 135;
/** Keeps the work on one sentence bounded in text with no punctuation. */
const LONGEST_SENTENCE = 400;

/** How far along a line the same symbol is looked for. */
const LONGEST_ITEM = 30;

/** "(b) gout". */
const isEnumerator = ({ hashes, flags }: Tokens, at: number): boolean =>
  hashes[at] === OPEN_BRACKET &&
  hashes[at + 2] === CLOSE_BRACKET &&
  NEXT_ENUMERATOR.has(hashes[at + 1]) &&
  !(flags[at + 1] & CAPITALISED) &&
  (flags[at + 3] & (WORD | LINE_START)) === WORD;

/** Whether a symbol stands between spaces before a name, and does so again on its line: "> Gout > Asthma", but not "RUE > LUE". */
function isRepeatedSymbol(tokens: Tokens, at: number): boolean {
  const { hashes, flags, starts, ends, count } = tokens;
  const leadsToName = (mark: number) =>
    (mark === 0 || (flags[mark] & SPACED) !== 0) &&
    (flags[mark + 1] & (SPACED | CAPITALISED | LINE_START)) === (SPACED | CAPITALISED) &&
    !(flags[mark - 1] & flags[mark + 1] & UPPER_CASE) &&
    ends[mark + 1] - starts[mark + 1] > 1;
  if (!leadsToName(at) || !SYMBOL.test(tokenText(tokens, at))) return false;
  const repeats = (other: number) => hashes[other] === hashes[at] && leadsToName(other);
  for (let next = at + 1; next < Math.min(count, at + LONGEST_ITEM) && !(flags[next] & LINE_START); next++)
    if (repeats(next)) return true;
  for (let back = at; back > Math.max(0, at - LONGEST_ITEM) && !(flags[back] & LINE_START); back--)
    if (repeats(back - 1)) return true;
  return false;
}

/** The last token of the bullet or list number ("3.", "2)", "(b)") at `at`, or -1. */
export function listMarkerEnd(tokens: Tokens, at: number): number {
  const { hashes, flags, starts, ends } = tokens;
  if (flags[at] & NUMBER) {
    const closed = hashes[at + 1] === PERIOD || hashes[at + 1] === CLOSE_BRACKET;
    const isMarker =
      closed && ends[at] - starts[at] <= 2 && !(flags[at + 1] & SPACED) && flags[at + 2] & (WORD | NUMBER);
    return isMarker && !(flags[at + 2] & LINE_START) ? at + 1 : -1;
  }
  if (flags[at] & WORD) return -1;
  if (isEnumerator(tokens, at)) return at + 2;
  return BULLETS.has(hashes[at]) || isRepeatedSymbol(tokens, at) ? at : -1;
}

/** The item so far starts at token `first`. */
function opensItemInLine(tokens: Tokens, first: number, at: number): boolean {
  const { hashes, flags } = tokens;
  if (OPENS_ITEM.has(hashes[at]) || isRepeatedSymbol(tokens, at)) return true;
  // In "denies (a) fever (b) chills" the items share their sentence.
  if (isEnumerator(tokens, at))
    return isEnumerator(tokens, first) && NEXT_ENUMERATOR.get(hashes[first + 1]) === hashes[at + 1];
  return (
    MAY_OPEN_ITEM.has(hashes[at]) && (flags[at] & flags[at + 1] & SPACED) !== 0 && (flags[at + 1] & CAPITALISED) !== 0
  );
}

function periodEndsSentence({ hashes, flags, starts, ends }: Tokens, period: number): boolean {
  const word = period - 1;
  const next = flags[period + 1];
  // Dots that lead to an answer: "Gout ...... no".
  const isLeader = hashes[word] === PERIOD && hashes[word - 1] === PERIOD && hashes[word - 2] === PERIOD;
  if (hashes[period + 1] === PERIOD || (isLeader && !(next & LINE_START))) return false;
  const isInitial = flags[word] & WORD && ends[word] - starts[word] === 1;
  if (!(next & SPACED)) return !isInitial && (next & (CAPITALISED | UPPER_CASE)) === CAPITALISED;
  if (!(flags[word] & WORD)) return true;
  if (TITLES.has(hashes[word]) && !(flags[word] & UPPER_CASE)) return false;
  // "p.o. BID" and "q.6h. PRN" go on.
  if (next & CAPITALISED) return !(isInitial && SIGNATURE_WORDS.has(hashes[period + 1]));
  return !isInitial && !ABBREVIATIONS.has(hashes[word]);
}

/** Exports often turn line breaks into commas: "Hypertension.,2. Gout". */
function commaWasLineBreak(tokens: Tokens, comma: number): boolean {
  const { hashes, flags, starts, ends } = tokens;
  const next = flags[comma + 1];
  if (hashes[comma - 1] === PERIOD) {
    const afterAbbreviation = ends[comma - 2] - starts[comma - 2] === 1 || ABBREVIATIONS.has(hashes[comma - 2]);
    return !afterAbbreviation || !(next & SPACED) || (flags[comma] & SPACED) !== 0;
  }
  if (next & SPACED || (hashes[comma - 1] === COLON && !(next & NUMBER))) return false;
  if (next & NUMBER) return listMarkerEnd(tokens, comma + 1) >= 0 && (flags[comma + 3] & CAPITALISED) !== 0;
  if (!(next & CAPITALISED)) return false;
  return (flags[comma] & SPACED) !== 0 || (!(next & UPPER_CASE) && (flags[comma + 2] & (WORD | CAPITALISED)) === WORD);
}

/** Whether the line from token `line` stops in mid-phrase, before token `at`. "Gout? No" is whole, and "he has no" is not. */
export function endsInConnective({ hashes, flags, starts, ends }: Tokens, line: number, at: number): boolean {
  const last = at - 1;
  if (!CONNECTIVES.has(hashes[last]) || hashes[last - 1] === COLON || hashes[last - 1] === HYPHEN) return false;
  if (!MAY_ANSWER.has(hashes[last])) return true;
  const isLong = ends[last] - starts[line] >= SHORTEST_NARROW_LINE;
  if (hashes[last - 1] === COMMA || (hashes[last - 1] === PERIOD && hashes[last - 2] !== PERIOD && last > line))
    return isLong || !(flags[at] & CAPITALISED);
  if (!(flags[last - 1] & WORD) || flags[last] & (WIDE_GAP | LINE_START)) return false;
  if (flags[last] & CAPITALISED && !(flags[last - 1] & flags[last] & UPPER_CASE)) return false;
  return isLong || !(flags[at] & CAPITALISED);
}

/** Whether the line from token `line` was wrapped into the one that starts at `at`. */
function isWrapped(tokens: Tokens, line: number, at: number, earlierWidth: number): boolean {
  const { hashes, flags, starts, ends, count } = tokens;
  if (listMarkerEnd(tokens, at) >= 0 && hashes[at + 1] !== CLOSE_BRACKET) {
    // "... was\n12. She" is a wrapped value, not a list item.
    return (flags[at] & NUMBER) !== 0 && hashes[at - 1] !== COMMA && CONNECTIVES.has(hashes[at - 1]);
  }
  const startsLowerCase = (flags[at] & (WORD | CAPITALISED)) === WORD;
  if (flags[at] & PARAGRAPH_START && !startsLowerCase) return false;
  // "No  Gout" is a row of a form.
  if (OPENS_ROW.has(hashes[at]) && !startsLowerCase && (flags[at + 1] & (WIDE_GAP | LINE_START)) === WIDE_GAP)
    return false;
  if (endsInConnective(tokens, line, at)) return true;
  if (listMarkerEnd(tokens, at) >= 0) return false;
  let columns = 0;
  for (let token = line + 1; token < at; token++) {
    if (flags[token] & WIDE_GAP && hashes[token - 1] !== PERIOD && hashes[token - 1] !== COLON) columns++;
  }
  const width = ends[at - 1] - starts[line];
  if (columns >= 2 || width > LONGEST_WRAPPED_LINE) return false;
  if (startsLowerCase && (width >= SHORTEST_WRAPPED_LINE || CONNECTIVES.has(hashes[at]))) return true;
  let lineEnd = at + 1;
  while (lineEnd < count && !(flags[lineEnd] & LINE_START)) lineEnd++;
  // List items have no full stop, so a lower-case line that ends in one closes a sentence.
  if (startsLowerCase && hashes[lineEnd - 1] === PERIOD && at - line > 3 && lineEnd - at < 4) return true;
  const nextWidth = ends[lineEnd - 1] - starts[at];
  // Wrapped prose fills the next line too, or comes to a full stop in it.
  const goesOn = nextWidth >= SHORTEST_WRAPPED_LINE || hashes.subarray(at, lineEnd).includes(PERIOD);
  if (flags[at] & CAPITALISED && !goesOn) return false;
  const nextWordFits = width + ends[at] - starts[at] + 8 < Math.max(earlierWidth, nextWidth);
  return !nextWordFits && width >= (startsLowerCase ? SHORTEST_NARROW_LINE : SHORTEST_WRAPPED_LINE);
}

/** The first token of each sentence, list item or table row. `startsHeading` says where a heading forces one. */
export function findSentenceStarts(tokens: Tokens, startsHeading: (token: number) => boolean): number[] {
  const { hashes, flags, starts, ends, count } = tokens;
  if (count === 0) return [];
  const sentenceStarts = [0];
  let first = 0;
  let line = 0;
  let earlierWidth = 0;
  for (let at = 1; at < count; at++) {
    const before = hashes[at - 1];
    const flag = flags[at];
    let begins = false;
    if (flag & LINE_START) {
      const stopped = before === PERIOD && periodEndsSentence(tokens, at - 1);
      const closed = before === COLON || before === QUESTION_MARK || before === EXCLAMATION_MARK;
      begins = stopped || closed || startsHeading(at) || !isWrapped(tokens, line, at, earlierWidth);
      earlierWidth = ends[at - 1] - starts[line];
      line = at;
    } else if (!(flag & (WORD | NUMBER)) && opensItemInLine(tokens, first, at)) {
      begins = true;
    } else if (before === PERIOD) {
      const isNumeral = () => flags[first] & UPPER_CASE && ends[first] - starts[first] <= 4 && startsHeading(first);
      const endsMarker = at - 2 === first && (listMarkerEnd(tokens, first) >= 0 || isNumeral());
      begins = hashes[at] !== COMMA && !endsMarker && periodEndsSentence(tokens, at - 1);
    } else if (before === COMMA) {
      begins =
        hashes[at] !== COMMA &&
        (commaWasLineBreak(tokens, at - 1) || ((flag & CAPITALISED) !== 0 && startsHeading(at)));
    } else if (before === QUESTION_MARK || before === EXCLAMATION_MARK) {
      // "? pneumonia" is a doubt, and "Smoker? No" a form.
      const endsQuestion = !(flags[at - 1] & SPACED) && (flags[at + 1] & (WORD | LINE_START)) === WORD;
      begins = endsQuestion && (flag & (SPACED | CAPITALISED)) === (SPACED | CAPITALISED);
    } else if (flag & CAPITALISED && flag & SPACED) {
      const standsOut = flag & WIDE_GAP || (flag & UPPER_CASE && !(flags[at - 1] & UPPER_CASE));
      // "FH: nil | PMHx: gout", unlike the row "Warfarin | Stopped: May".
      const isNextField = before === PIPE || before === SEMICOLON || before === SLASH;
      if (standsOut || (isNextField && startsHeading(first))) begins = startsHeading(at);
    }
    if (begins || at - first >= LONGEST_SENTENCE) {
      sentenceStarts.push(at);
      first = at;
    }
  }
  return sentenceStarts;
}
