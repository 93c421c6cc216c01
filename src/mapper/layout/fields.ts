// A label and its answer: "Gout: no", "Do you have gout? Yes", "Gout ..... N", or the answer on the next line.

import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import {
  CLOSE_BRACKET,
  COLON,
  COMMA,
  HYPHEN,
  OPEN_BRACKET,
  PERIOD,
  QUESTION_MARK,
  SEMICOLON,
  SLASH,
} from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, LINE_START, NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { type Effect, groupOf } from "../context/load-cue-rules.js";
import type { Mention } from "../mention.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { cueOf, findWord, isInTerm, leaveOpen, mark, type Place, type Run, unmark } from "./place.js";
import { type Answer, closesField, readAnswer, readBox } from "./read-answer.js";

const SEPARATORS = wordSet(": = | ? … →");
const ALTERNATIVES = wordSet("or /");
const FILLERS = LAYOUT_WORDS.set("label filler");
const ASPECTS = LAYOUT_WORDS.set("aspect");
const ASKS = LAYOUT_WORDS.set("asks");
const ASKS_ABOUT = LAYOUT_WORDS.map("asks about", (subject) => subject as Effect);
const EVER = LAYOUT_WORDS.set("ever");
const SCALES = LAYOUT_WORDS.set("scale");
const ANSWER_LABELS = LAYOUT_WORDS.set("answer label");
const ZERO = hashOf("0");
const EQUALS = hashOf("=");
const OPEN_SQUARE = hashOf("[");
const GREATER = hashOf(">");

const LONGEST_LABEL = 10;
const LONGEST_QUESTION = 40;
const LONGEST_LEADER = 120;

function isSeparator({ hashes, flags }: Tokens, at: number): boolean {
  const hash = hashes[at];
  if (hash === PERIOD) return hashes[at + 1] === PERIOD || hashes[at - 1] === PERIOD;
  if (hash === HYPHEN) return ((flags[at] | flags[at + 1]) & SPACED) !== 0 || hashes[at + 1] === HYPHEN;
  return SEPARATORS.has(hash) || (hash === GREATER && hashes[at - 1] === HYPHEN);
}

/** The first token of the value, where a label ends before token `end`. A dash that starts a line is a bullet. */
export function valueStart(tokens: Tokens, end: number): number {
  const { hashes, flags, count } = tokens;
  let at = end;
  while (at < count && at < end + LONGEST_LEADER && isSeparator(tokens, at)) {
    if (flags[at] & LINE_START && hashes[at - 1] !== QUESTION_MARK) break;
    at++;
  }
  return ANSWER_LABELS.has(hashes[at]) && hashes[at + 1] === COLON ? at + 2 : at;
}

const isQuestionMark = ({ hashes, flags }: Tokens, at: number) =>
  hashes[at] === QUESTION_MARK && (!(flags[at] & SPACED) || (flags[at + 1] & SPACED) !== 0);

/** Where the label that holds a mention ends, or -1 if it is in none. Only a question may hold a list with commas. */
function findLabelEnd({ tokens, sentence }: Place, mention: Mention): number {
  const { hashes, flags } = tokens;
  const from = mention.lastToken + 1;
  let isLong = false;
  for (let at = from; at < from + LONGEST_QUESTION; at++) {
    if (at > sentence.lastToken) return isLong ? -1 : at;
    if (flags[at] & WORD && !(flags[at] & WIDE_GAP)) {
      if (at - from > LONGEST_LABEL) isLong = true;
      else if (!isLong && (at === from || FILLERS.has(hashes[at - 1])) && readAnswer(tokens, at)) return at;
    } else if (isQuestionMark(tokens, at)) return at;
    else if (isSeparator(tokens, at) || flags[at] & WIDE_GAP || readAnswer(tokens, at)) return isLong ? -1 : at;
    else if (hashes[at] === PERIOD || hashes[at] === SEMICOLON) return -1;
    else if (hashes[at] === COMMA) isLong = true;
  }
  return -1;
}

function findLabelStart({ tokens, sentence }: Place, mention: Mention): number {
  const { hashes, flags } = tokens;
  const limit = Math.max(listMarkerEnd(tokens, sentence.firstToken) + 1, sentence.firstToken);
  let at = mention.firstToken;
  while (at > limit && at > mention.firstToken - LONGEST_QUESTION && !(flags[at] & WIDE_GAP)) {
    if (isSeparator(tokens, at - 1) || hashes[at - 1] === SEMICOLON) break;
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

/** The answer at a token, which may follow its points: "0 - No". */
function findAnswer(tokens: Tokens, end: number, at: number): Answer | undefined {
  const { hashes, flags, count } = tokens;
  if (at >= count) return undefined;
  const isScored = at > end && flags[at] & NUMBER && (hashes[at + 1] === HYPHEN || hashes[at + 1] === EQUALS);
  const answer = readAnswer(tokens, isScored ? at + 2 : at);
  if (answer?.value === "family" && (flags[at] & LINE_START || hashes[answer.lastToken + 1] === HYPHEN))
    return undefined;
  if (answer) return answer;
  const box = at > end && !(flags[at] & LINE_START) ? readBox(tokens, at) : undefined;
  if (box && closesField(tokens, box.lastToken + 1)) return box;
  const isBlank = hashes[at - 1] === PERIOD && at - end > 3 && flags[at] & LINE_START;
  return isBlank ? { value: "open", firstToken: end, lastToken: at - 1 } : undefined;
}

/** Takes back what the wording of a question, or the answer beside this one, seemed to say of a mention. */
function clearFormCues({ tokens }: Place, mention: Mention, label: Run): void {
  const doubt = cueOf(tokens, mention, "uncertain");
  if (doubt && tokens.hashes[doubt.firstToken] === QUESTION_MARK) unmark(mention, "uncertain");
  const denial = cueOf(tokens, mention, "negated");
  if (!denial) return;
  const before = denial.firstToken - 1;
  const isAnswer =
    isSeparator(tokens, before) || readBox(tokens, denial.firstToken) || tokens.flags[before + 1] & WIDE_GAP;
  const isOutside =
    denial.firstToken < label.firstToken ||
    (denial.firstToken === label.firstToken && tokens.hashes[before] === QUESTION_MARK);
  if (denial.firstToken > mention.lastToken || (isAnswer && isOutside)) unmark(mention, "negated");
}

/** "Stroke or TIA? Yes" does not say which. */
function hasAlternative({ tokens, terms }: Place, mention: Mention, label: Run): boolean {
  const { hashes } = tokens;
  if (hashes[mention.lastToken + 1] === SLASH || hashes[mention.firstToken - 1] === SLASH) return true;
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
  clearFormCues(place, mention, label);
  if (answer.value === "open") leaveOpen(tokens, mention, answer);
  else if (answer.value === "family") mark(tokens, mention, "family", answer);
  // "Denies pain: no" may mean either.
  else if (answer.value === "no") mark(tokens, mention, mention.negated ? "uncertain" : "negated", answer);
  else if (hasAlternative(place, mention, label)) mark(tokens, mention, "uncertain", answer);
  else if (findWord(tokens, EVER, label.firstToken, mention.firstToken - 1) >= 0)
    mark(tokens, mention, "historical", label);
  else if (groupOf(mention) === "drug" && !mention.status && !mention.negated) mark(tokens, mention, "active", answer);
}

/** A score of 0 asserts nothing, and nor does any score on a scale that all patients fill in. */
function applyScore({ tokens, sentence }: Place, mention: Mention): boolean {
  const { hashes, flags } = tokens;
  let at = mention.lastToken + 1;
  if (hashes[at] === OPEN_BRACKET || hashes[at] === OPEN_SQUARE || isSeparator(tokens, at)) at++;
  if (at > sentence.lastToken || !(flags[at] & NUMBER) || groupOf(mention) === "lab") return false;
  const isZero = hashes[at] === ZERO && closesField(tokens, at + 1) && hashes[at + 1] !== HYPHEN && !mention.negated;
  const isScored =
    groupOf(mention) === "disorder" && findWord(tokens, SCALES, sentence.firstToken, mention.firstToken - 1) >= 0;
  if (isZero || isScored) mark(tokens, mention, "hypothetical", { firstToken: at, lastToken: at });
  return isZero || isScored;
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
  const start = valueStart(tokens, end);
  const answer = findAnswer(tokens, end, start);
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
  if (answer.value === "no" && aspect >= 0 && !isInTerm(place, aspect) && start > end) {
    leaveOpen(tokens, mention, answer);
  } else if (answer.value === "yes" ? start > end || isPlain(place, mention, label) : isPlain(place, mention, label)) {
    // "Penicillin: unknown" is of the reaction, and "Colonoscopy  N/A" of the side.
    const isOtherColumn = sentence.section === "allergies" || (group === "procedure" && !SEPARATORS.has(hashes[end]));
    const isWord = (tokens.flags[answer.firstToken] & WORD) !== 0 && !isQuestion;
    if (answer.value === "open" && isWord && (isOtherColumn || mention.status === "declined")) return false;
    applyAnswer(place, mention, label, answer);
  } else if (isQuestion && !mention.negated) leaveOpen(tokens, mention, answer);
  else return false;
  return true;
}
