import { findSentenceStarts, SENTENCE_WORDS } from "../text/find-sentence-starts.js";
import { COMMA } from "../text/marks.js";
import type { SectionKind, Sentence } from "../text/sentence.js";
import { CAPITALISED, LINE_START, PARAGRAPH_START, SPACED, type Tokens, UPPER_CASE } from "../text/tokenize.js";
import { wordSet } from "../text/word-set.js";
import { findHeading, type Heading } from "./find-heading.js";
import { wordsForPeople } from "./words-for-people.js";

/** These sections change the meaning of everything in them, so they must not run on into unheaded text. */
const SHORT_SECTIONS = new Set<SectionKind>([
  "family history",
  "allergies",
  "stopped medications",
  "medications",
  "discharge medications",
  "past history",
  "surgical history",
]);
const RELATIVE_LABELS = wordSet([...wordsForPeople("family"), ...SENTENCE_WORDS.phrases("relatives")].join(" "));
const OPENS_NARRATIVE = SENTENCE_WORDS.set("narrative");
const LONGEST_ALLERGY_ENTRY = 16;

function forcesSentence(tokens: Tokens, first: number): boolean {
  const heading = findHeading(tokens, first);
  if (!heading) return false;
  const flag = tokens.flags[first];
  if (heading.section) return true;
  // A label begins a sentence at a line's start, or where a comma stands for the line break.
  return (flag & CAPITALISED) !== 0 && ((flag & LINE_START) !== 0 || !(flag & SPACED));
}

function endsShortSection(tokens: Tokens, opener: Sentence, first: number, last: number, label?: Heading): boolean {
  const flag = tokens.flags[first];
  if (RELATIVE_LABELS.has(tokens.hashes[first])) return false;
  const labelLength = label ? tokens.starts[label.lastToken] - tokens.starts[first] : 0;
  if (flag & UPPER_CASE && labelLength > 4) return true;
  const hasInlineEntries = opener.bodyToken <= opener.lastToken;
  if (flag & PARAGRAPH_START && (hasInlineEntries || label || OPENS_NARRATIVE.has(tokens.hashes[first]))) return true;
  if (opener.section !== "allergies" || !hasInlineEntries) return false;
  return last - first > LONGEST_ALLERGY_ENTRY || (label !== undefined && (flag & LINE_START) !== 0);
}

/** A note's sentences, each with the section that it stands in. */
export function splitSentences(tokens: Tokens): Sentence[] {
  const firsts = findSentenceStarts(tokens, (token) => forcesSentence(tokens, token));
  const sentences: Sentence[] = [];
  let section: SectionKind = "none";
  let headingSentence = -1;
  for (let index = 0; index < firsts.length; index++) {
    const firstToken = firsts[index];
    const lastToken = (index + 1 < firsts.length ? firsts[index + 1] : tokens.count) - 1;
    const heading = findHeading(tokens, firstToken);
    let bodyToken = firstToken;
    if (heading?.section && heading.lastToken <= lastToken) {
      section = heading.section;
      headingSentence = index;
      bodyToken = heading.lastToken + 1;
      while (bodyToken <= lastToken && tokens.hashes[bodyToken] === COMMA) bodyToken++;
    } else if (
      SHORT_SECTIONS.has(section) &&
      endsShortSection(tokens, sentences[headingSentence], firstToken, lastToken, heading)
    ) {
      section = "other";
      headingSentence = index;
    }
    const start = tokens.starts[firstToken];
    sentences.push({ start, end: tokens.ends[lastToken], firstToken, lastToken, section, headingSentence, bodyToken });
  }
  return sentences;
}
