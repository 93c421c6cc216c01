import { findSentenceStarts, listMarkerEnd, SENTENCE_WORDS } from "../text/find-sentence-starts.js";
import { COLON, COMMA } from "../text/marks.js";
import { wordSet } from "../text/phrase-table.js";
import type { SectionKind, Sentence } from "../text/sentence.js";
import {
  CAPITALISED,
  hashOf,
  LINE_START,
  NUMBER,
  PARAGRAPH_START,
  SPACED,
  type Tokens,
  UPPER_CASE,
  WORD,
} from "../text/tokenize.js";
import { endsLine, findHeading, type Heading } from "./layout/find-heading.js";
import { LAYOUT_WORDS } from "./layout/layout-words.js";
import type { Mention, TaggedNote } from "./mention.js";
import { wordsForPeople } from "./words-for-people.js";

/**
 * Whether a mention only names its section: "ALLERGIES:" and "Substance abuse history:" head every such note, whatever
 * follows. A heading that is answered ("Allergies: none") says something, and so does a study's ("EKG: LBBB").
 */
export function isOnlyHeading({ tokens, sentences }: TaggedNote, mention: Mention): boolean {
  const { firstToken, bodyToken, section } = sentences[mention.sentence];
  if (mention.lastToken >= bodyToken || mention.negated || mention.measurements || section === "studies") return false;
  const keyword = findHeading(tokens, firstToken)?.keyword;
  if (!keyword) return true;
  // "Cardiac catheterization procedure:" tells which was done.
  if (mention.concept?.group === "procedure") {
    return keyword.firstToken <= mention.firstToken && mention.lastToken <= keyword.lastToken;
  }
  return keyword.firstToken <= mention.lastToken && mention.firstToken <= keyword.lastToken;
}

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
const HEADING_NOUNS = LAYOUT_WORDS.set("heading noun");
const BULLET = hashOf("•");
const LONGEST_ALLERGY_ENTRY = 16;
const LONGEST_UNKNOWN_HEADING = 5;
/** These list problems, and "2. Allergies" in one of them is an entry. */
const LISTS_PROBLEMS = new Set<SectionKind>(["assessment", "diagnoses", "past history", "course", "instructions"]);

function forcesSentence(tokens: Tokens, first: number): boolean {
  const heading = findHeading(tokens, first);
  if (!heading) return false;
  const flag = tokens.flags[first];
  if (heading.section || heading.form) return true;
  // A label begins a sentence at a line's start, or where a comma stands for the line break.
  return (flag & CAPITALISED) !== 0 && ((flag & LINE_START) !== 0 || !(flag & SPACED));
}

function endsShortSection(
  tokens: Tokens,
  opener: Sentence,
  above: Sentence,
  first: number,
  last: number,
  label?: Heading,
): boolean {
  const flag = tokens.flags[first];
  if (RELATIVE_LABELS.has(tokens.hashes[first])) return false;
  // "DIABETES: mother" is an entry, and so is "### Mother".
  const namesRelative = () => tokens.hashes.subarray(first, last + 1).some((hash) => RELATIVE_LABELS.has(hash));
  if (label && opener.section === "family history" && namesRelative()) return false;
  if (label?.form === "decorated") return true;
  // A numbered list after a bulleted one is about something else.
  if (flag & NUMBER && listMarkerEnd(tokens, first) >= 0 && tokens.hashes[above.firstToken] === BULLET) return true;
  const isTitle = flag & PARAGRAPH_START && flag & CAPITALISED && last - first < LONGEST_UNKNOWN_HEADING;
  if (isTitle && HEADING_NOUNS.has(tokens.hashes[last]) && endsLine(tokens, last + 1)) return true;
  const labelLength = label ? tokens.starts[label.lastToken] - tokens.starts[first] : 0;
  if (flag & UPPER_CASE && labelLength > 4) return true;
  const hasInlineEntries = opener.bodyToken <= opener.lastToken;
  if (flag & PARAGRAPH_START && (hasInlineEntries || label || OPENS_NARRATIVE.has(tokens.hashes[first]))) return true;
  const isNextField = hasInlineEntries && label !== undefined && (flag & LINE_START) !== 0;
  if (opener.section === "stopped medications") return isNextField;

  if (opener.section !== "allergies" || !hasInlineEntries) return false;
  return last - first > LONGEST_ALLERGY_ENTRY || isNextField;
}

/** Whether a sentence is a comment on a table's row, with another row close below: "Other reaction(s): rash". */
function isBetweenRows(tokens: Tokens, firsts: readonly number[], index: number): boolean {
  const isRow = (offset: number) => tokens.hashes[firsts[index + offset]] === BULLET;
  const isLabel = tokens.hashes[firsts[index + 1] - 1] === COLON;
  return !isLabel && (isRow(-1) || isRow(-2)) && (isRow(1) || isRow(2)) && (tokens.flags[firsts[index]] & WORD) !== 0;
}

/** Whether a heading opens a section, where `opener` opened the one before. */
function opensSection(tokens: Tokens, { section, form }: Heading, opener?: Sentence): boolean {
  if (!section || !opener) return section !== undefined;
  // "Medication Sig" goes on from "Discharge medications", and "Medication Reaction" from "Allergies".
  if (form === "columns") return !opener.section.endsWith(section);
  if (form !== "item") return true;
  return !LISTS_PROBLEMS.has(opener.section) || findHeading(tokens, opener.firstToken)?.form === "item";
}

/** A note's sentences, each with the section that it stands in. Text whose section is `known` has no headings. */
export function splitSentences(tokens: Tokens, known?: SectionKind): Sentence[] {
  const firsts = findSentenceStarts(tokens, (token) => !known && forcesSentence(tokens, token));
  const sentences: Sentence[] = [];
  let section = known ?? "none";
  let headingSentence = -1;
  for (let index = 0; index < firsts.length; index++) {
    const firstToken = firsts[index];
    const lastToken = (index + 1 < firsts.length ? firsts[index + 1] : tokens.count) - 1;
    const heading = known ? undefined : findHeading(tokens, firstToken);
    let bodyToken = firstToken;
    if (
      heading?.section &&
      heading.lastToken <= lastToken &&
      opensSection(tokens, heading, sentences[headingSentence])
    ) {
      section = heading.section;
      headingSentence = index;
      bodyToken = heading.lastToken + 1;
      while (bodyToken <= lastToken && tokens.hashes[bodyToken] === COMMA) bodyToken++;
    } else if (heading?.form === "columns") {
      bodyToken = Math.min(heading.lastToken, lastToken) + 1;
    } else if (
      !known &&
      SHORT_SECTIONS.has(section) &&
      !isBetweenRows(tokens, firsts, index) &&
      endsShortSection(tokens, sentences[headingSentence], sentences[index - 1], firstToken, lastToken, heading)
    ) {
      section = "other";
      headingSentence = index;
    }
    const start = tokens.starts[firstToken];
    sentences.push({ start, end: tokens.ends[lastToken], firstToken, lastToken, section, headingSentence, bodyToken });
  }
  return sentences;
}
