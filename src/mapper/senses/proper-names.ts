import { COMMA, PERIOD } from "../../text/marks.js";
import { CAPITALISED, LINE_START, type Tokens, tokenText, UPPER_CASE, WIDE_GAP } from "../../text/tokenize.js";
import { FORM } from "../lexicon/lexicon.js";
import type { Passage, TermSpan } from "../matching/match.js";
import type { Reading } from "../matching/read-term.js";
import { SENSE_WORDS } from "./sense-rules.js";

type NameTest = (passage: Passage, found: TermSpan) => boolean;

const TITLES = SENSE_WORDS.set("title");
const NAMED_THINGS = SENSE_WORDS.set("named thing");

const isTitleCase = ({ flags }: Tokens, token: number) => (flags[token] & (CAPITALISED | UPPER_CASE)) === CAPITALISED;

/** "Boston Sci" and "Des Moines" hold no abbreviations. */
function isBesideName({ tokens, words }: Passage, { first }: TermSpan): boolean {
  const token = words.tokens[first];
  const isName = (at: number) => isTitleCase(tokens, at) && tokens.ends[at] - tokens.starts[at] > 2;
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
    title >= 0 && isTitleCase(tokens, title) && TITLES.has(tokens.hashes[title]) && !(tokens.flags[token] & LINE_START)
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

/** The test of whether a term, spelled as `text`, is part of a proper name. Undefined where it cannot be. */
export function nameTestFor(text: string, { form, concepts }: Reading): NameTest | undefined {
  if (/^[A-Z]{2}$/.test(text)) return isInAddress;
  const tests: NameTest[] = [];
  if (/^[A-Z][a-z]/.test(text)) {
    if (form & FORM.capitals) tests.push(isBesideName);
    if (!text.includes(" ")) tests.push(isSurname);
  }
  if (/^[A-Z]/.test(text) && concepts.every(({ group }) => group === "disorder")) tests.push(namesThing);
  return tests.length > 1 ? (passage, found) => tests.some((test) => test(passage, found)) : tests[0];
}
