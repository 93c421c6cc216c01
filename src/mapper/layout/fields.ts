// A label and its answer: "Gout: no", "Do you have gout? Yes", "Gout ..... N", or the answer on the next line.

import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import {
  CLOSE_BRACKET,
  COLON,
  COMMA,
  GREATER,
  HYPHEN,
  OPEN_BRACKET,
  PERIOD,
  PIPE,
  PLUS,
  QUESTION_MARK,
  SEMICOLON,
  SLASH,
} from "../../text/marks.js";
import { findWord, wordSet } from "../../text/phrase-table.js";
import {
  CAPITALISED,
  covers,
  hashOf,
  LINE_START,
  NUMBER,
  SPACED,
  type Tokens,
  WIDE_GAP,
  WORD,
} from "../../text/tokenize.js";
import { type Effect, groupOf } from "../context/load-cue-rules.js";
import { cueOf, type Mention } from "../mention.js";
import { endsLine, FLAG_COLUMNS } from "./find-heading.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { isInTerm, LISTS_PROBLEMS, leaveOpen, mark, type Place, type Run, unmark } from "./place.js";
import { type Answer, closesField, readAnswer, readBox, readChoice, YES_OR_NO } from "./read-answer.js";

const SEPARATORS = wordSet(": = | ? … →");
const PROMPTS = LAYOUT_WORDS.table("prompt");
const EXAMPLES = LAYOUT_WORDS.set("example");
const INSTRUMENTS = LAYOUT_WORDS.set("instrument");
const POINTS = LAYOUT_WORDS.set("points");
const QUOTE = hashOf('"');
const [ALTERNATIVES, OPEN_BRACKETS] = ["or /", "("].map(wordSet);
const FILLERS = LAYOUT_WORDS.set("label filler");
const ASPECTS = LAYOUT_WORDS.set("aspect");
const ASKS = LAYOUT_WORDS.set("asks");
const ASKS_ABOUT = LAYOUT_WORDS.map("asks about", (subject) => subject as Effect);
const EVER = LAYOUT_WORDS.set("ever");
const SCALES = LAYOUT_WORDS.set("scale");
const ANSWER_LABELS = LAYOUT_WORDS.set("answer label");
const DENIALS = LAYOUT_WORDS.set("opens denial");
const AFTER_DENIAL = LAYOUT_WORDS.map("after denial", (value) => value);
const [OPEN_BRACE, STAR, NONE, OF] = ["{", "*", "none", "of"].map(hashOf);
const [ZERO, YES] = ["0", "yes"].map(hashOf);
const EQUALS = hashOf("=");
const OPEN_SQUARE = hashOf("[");

const LONGEST_LABEL = 10;
const LONGEST_QUESTION = 40;
const LONGEST_LEADER = 120;

function isSeparator({ hashes, flags }: Tokens, at: number): boolean {
  const hash = hashes[at];
  if (hash === PERIOD) return hashes[at + 1] === PERIOD || hashes[at - 1] === PERIOD;
  if (hash === HYPHEN)
    return (
      ((flags[at] | flags[at + 1]) & SPACED) !== 0 ||
      hashes[at + 1] === HYPHEN ||
      hashes[at + 1] === GREATER ||
      hashes[at - 1] === HYPHEN
    );
  if (hash === QUOTE) return hashes[at + 1] === COLON || SEPARATORS.has(hashes[at - 1]);
  return SEPARATORS.has(hash) || (hash === GREATER && (hashes[at - 1] === HYPHEN || hashes[at - 1] === EQUALS));
}

/** The first token from `first` that is no separator. A dash that starts a line is a bullet. */
function skipSeparators(tokens: Tokens, first: number): number {
  const { hashes, flags, count } = tokens;
  let at = first;
  while (at < count && at < first + LONGEST_LEADER && isSeparator(tokens, at)) {
    if (flags[at] & LINE_START && hashes[at - 1] !== QUESTION_MARK) break;
    at++;
  }
  return at;
}

/** The first token of the value, where a label ends before token `end`. */
export function valueStart(tokens: Tokens, end: number): number {
  const at = skipSeparators(tokens, end);
  if (ANSWER_LABELS.has(tokens.hashes[at]) && tokens.hashes[at + 1] === COLON) return at + 2;
  // "(Y/N)" only asks, where an answer follows it.
  const prompt = at < tokens.count ? PROMPTS.longestAt(tokens, at) : undefined;
  if (!prompt || endsLine(tokens, prompt.lastToken + 1)) return at;
  const next = skipSeparators(tokens, prompt.lastToken + 1);
  return readAnswer(tokens, next) ? next : at;
}

const isQuestionMark = ({ hashes, flags }: Tokens, at: number) =>
  hashes[at] === QUESTION_MARK && (!(flags[at] & SPACED) || (flags[at + 1] & SPACED) !== 0);

/** The end of a label that lists several things. Only a question may, or a label with boxes after it. */
function findListEnd({ tokens, sentence }: Place, from: number): number {
  const { hashes, flags } = tokens;
  for (let at = from; at <= sentence.lastToken && at < from + LONGEST_QUESTION; at++) {
    if (hashes[at] === COMMA || (flags[at] & (WORD | NUMBER) && !(flags[at] & WIDE_GAP))) continue;
    if (isQuestionMark(tokens, at) || readChoice(tokens, at)) return at;
    if (hashes[at] === PERIOD || hashes[at] === SEMICOLON || hashes[at] === COLON || flags[at] & WIDE_GAP) break;
  }
  return -1;
}

/** The answer after a term, in a form that has lost all its marks: "gout yes stroke no asthma yes". */
function readBareAnswer({ tokens, terms }: Place, at: number): Answer | undefined {
  const { hashes } = tokens;
  const value = YES_OR_NO.get(hashes[at]);
  if (!value || !terms.some(({ lastToken }) => hashes[lastToken + 1] === YES)) return undefined;
  const isAnswered = terms.some((term) => term.firstToken === at + 1 && YES_OR_NO.has(hashes[term.lastToken + 1]));
  return isAnswered && terms.some(({ lastToken }) => lastToken === at - 1)
    ? { value, firstToken: at, lastToken: at }
    : undefined;
}

/** Where the label that holds a mention ends, or -1 if it is in none. */
function findLabelEnd(place: Place, mention: Mention): number {
  const { tokens, sentence } = place;
  const { hashes, flags } = tokens;
  const from = mention.lastToken + 1;
  let at = from;
  for (; at <= from + LONGEST_LABEL && hashes[at] !== COMMA; at++) {
    if (at > sentence.lastToken || flags[at] & WIDE_GAP) return at;
    if (flags[at] & WORD) {
      if ((at === from || FILLERS.has(hashes[at - 1])) && (readAnswer(tokens, at) ?? readBareAnswer(place, at)))
        return at;
    } else if (isSeparator(tokens, at)) return at;
    else if (hashes[at] === PERIOD || hashes[at] === SEMICOLON) return -1;
    else if (PROMPTS.longestAt(tokens, at) || readAnswer(tokens, at)) return at;
  }
  return findListEnd(place, at);
}

function findLabelStart({ tokens, sentence }: Place, mention: Mention): number {
  const { hashes, flags } = tokens;
  const limit = Math.max(listMarkerEnd(tokens, sentence.firstToken) + 1, sentence.firstToken);
  let at = mention.firstToken;
  while (at > limit && at > mention.firstToken - LONGEST_QUESTION && !(flags[at] & WIDE_GAP)) {
    if (
      isSeparator(tokens, at - 1) ||
      hashes[at - 1] === SEMICOLON ||
      (flags[at] & LINE_START && flags[at] & CAPITALISED)
    )
      break;
    at--;
  }
  return at;
}

/** Whether a label asks for the item itself: only other items and words such as "use" follow it. */
function isPlain(place: Place, mention: Mention, label: Run): boolean {
  const { hashes } = place.tokens;
  let isAside = false;
  for (let at = mention.lastToken + 1; at <= label.lastToken; at++) {
    if (ALTERNATIVES.has(hashes[at]) || hashes[at] === COMMA) return true;
    if (hashes[at] === OPEN_BRACKET || hashes[at] === CLOSE_BRACKET) isAside = hashes[at] === OPEN_BRACKET;
    else if (!isAside && !FILLERS.has(hashes[at]) && !isInTerm(place, at)) return false;
  }
  return true;
}

/** Whether a label runs on from a mention in one phrase, as in "surgery in the past month". A capital starts another. */
const isOnePhrase = ({ flags }: Tokens, mention: Mention, label: Run): boolean =>
  mention.firstToken - label.firstToken < LONGEST_LABEL / 2 &&
  groupOf(mention) !== "drug" &&
  !flags.subarray(mention.lastToken + 1, label.lastToken + 1).some((flag) => flag & CAPITALISED);

/** "No known history", or "no history of gout" after "Gout:". "No complications" denies something else. */
function readWordyDenial(tokens: Tokens, mention: Mention, firstToken: number): Answer | undefined {
  const { hashes } = tokens;
  if (!DENIALS.has(hashes[firstToken])) return undefined;
  const name = hashes.subarray(mention.firstToken, mention.lastToken + 1);
  let value: Answer["value"] = "no";
  for (let at = firstToken + 1; at < firstToken + LONGEST_LABEL; at++) {
    const word = AFTER_DENIAL.get(hashes[at]);
    if (!word && !name.includes(hashes[at])) break;
    if (word === "open") value = "open";
    if (closesField(tokens, at + 1)) return { value, firstToken, lastToken: at };
  }
  // "None on the scan" says less than "none", and "none of her pills" is about the pills.
  const isOfItem = hashes[firstToken] === NONE && hashes[firstToken + 1] !== OF;
  return isOfItem ? { value: "open", firstToken, lastToken: firstToken } : undefined;
}

/** Whether a label has nothing after its colon, in a form whose line above or below is answered yes or no. */
function isLeftEmpty(tokens: Tokens, mention: Mention, next: number): boolean {
  const { hashes } = tokens;
  if (!endsLine(tokens, next)) return false;
  const isAnswer = (at: number) => hashes[at - 1] === COLON && YES_OR_NO.has(hashes[at]) && endsLine(tokens, at + 1);
  let last = next;
  while (last < next + LONGEST_LABEL && !endsLine(tokens, last + 1)) last++;
  if (isAnswer(last)) return findWord(tokens, ASPECTS, next, last) < 0;
  return isAnswer(mention.firstToken - 1) && (next >= tokens.count || hashes[last] === COLON);
}

/** The answer at a token, which may follow its points: "0 - No". */
function findAnswer(place: Place, mention: Mention, end: number, at: number): Answer | undefined {
  const { tokens, sentence } = place;
  const { hashes, flags } = tokens;
  // Where each row opens with its answer, the next row's is not this one's.
  const opener =
    flags[at] & LINE_START && mention.firstToken > sentence.firstToken && YES_OR_NO.has(hashes[sentence.firstToken]);
  if (opener && hashes[end] !== QUESTION_MARK && hashes[end] !== COLON) return undefined;
  const isScored = at > end && flags[at] & NUMBER && (hashes[at + 1] === HYPHEN || hashes[at + 1] === EQUALS);
  const answer = readAnswer(tokens, isScored ? at + 2 : at) ?? readBareAnswer(place, at);
  const isSetOff = at > end || flags[at] & (WIDE_GAP | LINE_START);
  if (answer?.value === "family") {
    // "Father - stroke" starts a row of its own.
    const opensRow = flags[at] & LINE_START || hashes[answer.lastToken + 1] === HYPHEN;
    return opensRow || !(isSetOff || flags[at] & CAPITALISED) ? undefined : answer;
  }
  // "No gallop present" is prose.
  if (answer?.value === "yes" && !isSetOff && answer.lastToken === at && !YES_OR_NO.has(hashes[at])) return undefined;
  // In a list of problems, "None" under an entry may be all that is left of the next section.
  if (answer && at === end && hashes[at] === NONE && LISTS_PROBLEMS.has(sentence.section) && flags[at] & LINE_START)
    return { ...answer, value: "open" };
  if (answer) return answer;
  if (at > end && at <= sentence.lastToken) {
    // A record system's template that nobody filled in: "{YES/NO:123}", "***".
    const isWildcard =
      hashes[at] === STAR && hashes[at + 2] === STAR && closesField(tokens, at + 3) && hashes[end] !== HYPHEN;
    if (isWildcard || (hashes[at] === OPEN_BRACE && !readBox(tokens, at)))
      return { value: "open", firstToken: at, lastToken: at };
    const denial = readWordyDenial(tokens, mention, at);
    if (denial) return denial;
  }
  if (
    hashes[end] === COLON &&
    at === end + 1 &&
    sentence.section !== "assessment" &&
    isLeftEmpty(tokens, mention, at)
  ) {
    return { value: "open", firstToken: end, lastToken: end };
  }
  const box = at > end && !(flags[at] & LINE_START) ? readBox(tokens, at) : undefined;
  if (box && closesField(tokens, box.lastToken + 1)) return box;
  const isBlank = hashes[at - 1] === PERIOD && at - end > 3 && endsLine(tokens, at);
  const endsItem = hashes[at - 2] === COLON ? closesField(tokens, at) : hashes[at] === COMMA && flags[at + 1] & SPACED;
  const isDash =
    at > end && (hashes[at - 1] === HYPHEN ? endsItem : hashes[end] === HYPHEN && hashes[end + 1] === PIPE);
  return isBlank || isDash ? { value: "open", firstToken: end, lastToken: at - 1 } : undefined;
}

/** Takes back what the wording of a question, or the answer beside this one, seemed to say of a mention. */
function clearFormCues(place: Place, mention: Mention, label: Run, answer: Answer): void {
  const { tokens } = place;
  const doubt = cueOf(tokens, mention, "uncertain");
  if (doubt && tokens.hashes[doubt.firstToken] === QUESTION_MARK) unmark(mention, "uncertain");
  const denial = cueOf(tokens, mention, "negated");
  if (!denial) return;
  const { firstToken } = denial;
  const isOwn = firstToken > mention.lastToken || covers(answer, firstToken) || readBox(tokens, firstToken);
  const isAnswer = isSeparator(tokens, firstToken - 1) || tokens.flags[firstToken] & WIDE_GAP;
  // "Gout? No Asthma? Yes" is split before the "No".
  const isOutside = firstToken < label.firstToken || tokens.hashes[firstToken - 1] === QUESTION_MARK;
  const answersTerm =
    isInTerm(place, firstToken - 1) && (closesField(tokens, denial.lastToken + 1) || readBareAnswer(place, firstToken));
  if (isOwn || answersTerm || (isAnswer && isOutside)) unmark(mention, "negated");
}

/** "Stroke or TIA? Yes" does not say which. */
function hasAlternative({ tokens, terms }: Place, mention: Mention, label: Run): boolean {
  const { hashes } = tokens;
  const isJoined = (at: number) => hashes[at] === SLASH && !(tokens.flags[at] & SPACED);
  if (isJoined(mention.lastToken + 1) || isJoined(mention.firstToken - 1)) return true;
  if (findWord(tokens, EXAMPLES, label.firstToken, mention.firstToken - 1) >= 0) return true;
  const at = findWord(tokens, ALTERNATIVES, label.firstToken, label.lastToken);
  return (
    at >= 0 &&
    hashes[at] !== SLASH &&
    terms.some((term) => Math.abs(at - (term.lastToken < at ? term.lastToken : term.firstToken)) <= 2)
  );
}

/** Gives a mention what a form's answer says of it. */
export function applyAnswer(place: Place, mention: Mention, label: Run, answer: Answer): void {
  const { tokens } = place;
  clearFormCues(place, mention, label, answer);
  if (answer.value === "open") leaveOpen(tokens, mention, answer);
  else if (answer.value === "family") mark(tokens, mention, "family", answer);
  // "Denies pain: no" may mean either.
  else if (answer.value === "no") mark(tokens, mention, mention.negated ? "uncertain" : "negated", answer);
  else if (mention.negated) return;
  else if (answer.value === "past") mark(tokens, mention, "historical", answer);
  else if (hasAlternative(place, mention, label)) mark(tokens, mention, "uncertain", answer);
  else if (findWord(tokens, EVER, label.firstToken, mention.firstToken - 1) >= 0)
    mark(tokens, mention, "historical", label);
  else if (groupOf(mention) === "drug" && !mention.status) mark(tokens, mention, "active", answer);
}

/** The word that makes a mention the name of an instrument: "Insomnia Severity Index". */
function findInstrument({ hashes, flags }: Tokens, { lastToken }: Mention): number {
  const isNamed = flags[lastToken + 1] & CAPITALISED && INSTRUMENTS.has(hashes[lastToken + 2]);
  const at = isNamed ? lastToken + 2 : lastToken + 1;
  return INSTRUMENTS.has(hashes[at]) && !((flags[at] | flags[lastToken + 1]) & (LINE_START | WIDE_GAP)) ? at : -1;
}

/** A score of 0 asserts nothing, and nor does any score on a scale that all patients fill in. */
function findScore({ tokens, sentence }: Place, mention: Mention): number {
  const { hashes, flags } = tokens;
  let at = mention.lastToken + 1;
  if (hashes[at] === OPEN_BRACKET || hashes[at] === OPEN_SQUARE || isSeparator(tokens, at)) at++;
  if (hashes[at] === PLUS) at++;
  if (at > sentence.lastToken || !(flags[at] & NUMBER)) return -1;
  if (hashes[at] === ZERO) {
    // "Timolol 0/2" is drops a day in each eye.
    if (hashes[at + 1] === SLASH && groupOf(mention) === "drug") return -1;
    // "0/10" is a score, and "0-2 a week" a count.
    const isWhole = POINTS.has(hashes[at + 1]) || (closesField(tokens, at + 1) && hashes[at + 1] !== HYPHEN);
    return isWhole && !mention.negated ? at : -1;
  }
  const isOfScale = findWord(tokens, SCALES, sentence.firstToken, mention.firstToken - 1) >= 0;
  return isOfScale && groupOf(mention) === "disorder" ? at : -1;
}

function applyScore(place: Place, mention: Mention): boolean {
  const at = Math.max(findInstrument(place.tokens, mention), findScore(place, mention));
  if (at >= 0) mark(place.tokens, mention, "hypothetical", { firstToken: at, lastToken: at });
  return at >= 0;
}

/** Applies the answer to the field or question that a mention is in, and says whether it has one. */
export function applyField(place: Place, mention: Mention): boolean {
  const { tokens, sentence } = place;
  const { hashes } = tokens;
  const group = groupOf(mention);
  // A result is read as a value.
  if (group === "lab" || group === "anatomy") return false;
  const end = findLabelEnd(place, mention);
  if (end < 0) return applyScore(place, mention);
  if (end - 1 > mention.lastToken && FLAG_COLUMNS.has(hashes[end - 1])) return false;
  const start = valueStart(tokens, end);
  const answer = findAnswer(place, mention, end, start);
  const isQuestion = hashes[end] === QUESTION_MARK;
  if (!answer && !isQuestion) return applyScore(place, mention);
  const label = { firstToken: findLabelStart(place, mention), lastToken: end - 1 };
  if (!answer) {
    if (ASKS.has(hashes[label.firstToken])) leaveOpen(tokens, mention, { ...label, lastToken: end });
    return false;
  }
  const person = findWord(tokens, ASKS_ABOUT, label.firstToken, label.lastToken);
  if (person >= 0 && mention.subject === "patient" && (start > end || isQuestion)) {
    mark(tokens, mention, ASKS_ABOUT.get(hashes[person]) as Effect, { firstToken: person, lastToken: person });
  }
  const aspect = group === "drug" ? -1 : findWord(tokens, ASPECTS, label.firstToken, label.lastToken);
  // "Asthma (inhaler: no)" is of the inhaler, and "DVT (ultrasound: negative)" of both.
  const isAside =
    findWord(tokens, OPEN_BRACKETS, mention.lastToken + 1, end - 2) >= 0 &&
    hashes[answer.lastToken + 1] === CLOSE_BRACKET;
  if (answer.value === "no" && start > end && (isAside || (aspect >= 0 && !isInTerm(place, aspect)))) {
    leaveOpen(tokens, mention, answer);
  } else if (answer.value === "yes" ? start > end || isPlain(place, mention, label) : isPlain(place, mention, label)) {
    // "Penicillin: unknown" is of the reaction, and "Colonoscopy  N/A" of the side.
    const isOtherColumn = sentence.section === "allergies" || (group === "procedure" && !SEPARATORS.has(hashes[end]));
    const isWord = (tokens.flags[start] & WORD) !== 0 && !isQuestion;
    const isProse = start === end && !(tokens.flags[start] & (WIDE_GAP | LINE_START)) && mention.negated;
    if (answer.value === "open" && isWord && (isOtherColumn || isProse || mention.status === "declined")) return false;
    applyAnswer(place, mention, label, answer);
  } else if (!mention.negated && (isQuestion || (start > end && isOnePhrase(tokens, mention, label))))
    leaveOpen(tokens, mention, answer);
  else return false;
  return true;
}
