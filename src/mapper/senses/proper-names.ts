import { COMMA, PERIOD } from "../../text/marks.js";
import { CAPITALISED, isTitleCase, LINE_START, tokenText, WIDE_GAP } from "../../text/tokenize.js";
import { FORM } from "../lexicon/lexicon.js";
import type { Passage, TermSpan } from "../matching/match.js";
import type { Reading } from "../matching/read-term.js";
import { SENSE_WORDS } from "./sense-rules.js";

/** Bits for the kinds of proper name. */
const NAME = { state: 1, words: 2, person: 4, thing: 8 } as const;

const TITLES = SENSE_WORDS.set("title");
const NAMED_THINGS = SENSE_WORDS.set("named thing");

/** "Boston Sci" and "Des Moines" hold no abbreviations. */
function isBesideName({ tokens, words }: Passage, { first }: TermSpan): boolean {
  const token = words.tokens[first];
  const isName = (at: number) => isTitleCase(tokens.flags[at]) && tokens.ends[at] - tokens.starts[at] > 2;
  return isName(token) && ((isName(token - 1) && first > 1) || isName(token + 1));
}

/** The state in "Saginaw, MI 48601". */
function isInAddress({ tokens, words }: Passage, { first }: TermSpan): boolean {
  const token = words.tokens[first];
  return tokens.hashes[token - 1] === COMMA && token + 1 < tokens.count && /^\d{5}$/.test(tokenText(tokens, token + 1));
}

/** "Dr. Parkinson", but not "mild MR. Hypertension". */
function isSurname({ tokens, words }: Passage, { first }: TermSpan): boolean {
  const token = words.tokens[first];
  const title = tokens.hashes[token - 1] === PERIOD ? token - 2 : token - 1;
  return (
    title >= 0 &&
    isTitleCase(tokens.flags[title]) &&
    TITLES.has(tokens.hashes[title]) &&
    !(tokens.flags[token] & LINE_START)
  );
}

/** "Cancer Institute", "Dementia Rating Scale". */
function namesThing({ tokens, sentence, words }: Passage, { last }: TermSpan): boolean {
  const end = Math.min(words.tokens[last] + 2, sentence.lastToken);
  for (let token = words.tokens[last] + 1; token <= end; token++) {
    if (!(tokens.flags[token] & CAPITALISED) || tokens.flags[token] & (LINE_START | WIDE_GAP)) return false;
    if (NAMED_THINGS.has(tokens.hashes[token])) return true;
  }
  return false;
}

/** The kinds of name that a term could be part of, where it is spelled as `text`. */
export function namesThatMayHold(text: string, { form, concepts }: Reading): number {
  if (/^[A-Z]{2}$/.test(text)) return NAME.state;
  const thing = /^[A-Z]/.test(text) && concepts.every(({ group }) => group === "disorder") ? NAME.thing : 0;
  if (!/^[A-Z][a-z]/.test(text)) return thing;
  return thing | (form & FORM.capitals ? NAME.words : 0) | (text.includes(" ") ? 0 : NAME.person);
}

export function isInName(passage: Passage, found: TermSpan, kinds: number): boolean {
  if (kinds === 0) return false;
  return Boolean(
    (kinds & NAME.state && isInAddress(passage, found)) ||
      (kinds & NAME.words && isBesideName(passage, found)) ||
      (kinds & NAME.person && isSurname(passage, found)) ||
      (kinds & NAME.thing && namesThing(passage, found)),
  );
}
