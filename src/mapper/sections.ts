import { findSentenceStarts, listMarkerEnd, SENTENCE_WORDS } from "../text/find-sentence-starts.js";
import { COLON, COMMA, PERIOD } from "../text/marks.js";
import { findWord, wordSet } from "../text/phrase-table.js";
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
import { COLUMNS, endsLine, findHeading, type Heading, namesOtherSection } from "./layout/find-heading.js";
import { LAYOUT_WORDS } from "./layout/layout-words.js";
import { readBox } from "./layout/read-answer.js";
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
const NOTHING_TO_LIST = LAYOUT_WORDS.set("nothing to list");
const COMMENT_LABELS = LAYOUT_WORDS.set("comment label");
const [BULLET, HASH, ONE] = ["•", "#", "1"].map(hashOf);
const LONGEST_ENTRY = 16;
const LONGEST_UNKNOWN_HEADING = 5;
/** These list problems, and "2. Allergies" in one of them is an entry. */
const NUMBERS_PROBLEMS = new Set<SectionKind>(["assessment", "diagnoses", "past history", "course", "instructions"]);

function forcesSentence(tokens: Tokens, first: number): boolean {
  const heading = findHeading(tokens, first);
  if (!heading) return false;
  const flag = tokens.flags[first];
  if (heading.section || heading.form) return true;
  // A label begins a sentence at a line's start, or where a comma stands for the line break.
  return (flag & CAPITALISED) !== 0 && ((flag & LINE_START) !== 0 || !(flag & SPACED));
}

const namesRelative = (tokens: Tokens, first: number, last: number): boolean =>
  findWord(tokens, RELATIVE_LABELS, first, last) >= 0;

/** Whether a list about something else starts at a token, after a section whose entries are on its heading's line. */
function opensOtherList(tokens: Tokens, opener: Sentence, above: Sentence, first: number): boolean {
  const { hashes, flags } = tokens;
  const { section, bodyToken, lastToken } = opener;
  const opensProblems =
    hashes[first] === HASH &&
    (flags[first + 1] & CAPITALISED) !== 0 &&
    hashes[bodyToken] !== HASH &&
    hashes[above.firstToken] !== HASH;
  if (section === "allergies" && readBox(tokens, first)) return !readBox(tokens, bodyToken);
  if (section !== "family history" || (opensProblems && above !== opener)) return opensProblems;
  if (!opensProblems && (hashes[first] !== ONE || listMarkerEnd(tokens, first) < 0)) return false;
  // "Positive for the following." and "Mother has these." still await their lists.
  const hasStop = hashes[lastToken] === PERIOD;
  return (
    NOTHING_TO_LIST.has(hashes[hasStop ? lastToken - 1 : lastToken]) ||
    ((hasStop || opensProblems) && namesRelative(tokens, bodyToken + 2, lastToken))
  );
}

/** Whether a line is a heading that no table lists: "Nutrition Screening". */
function isUnknownHeading(tokens: Tokens, above: Sentence, first: number, last: number): boolean {
  const { hashes, flags } = tokens;
  if (last - first >= LONGEST_UNKNOWN_HEADING) return false;
  if (!(flags[first] & CAPITALISED) || !endsLine(tokens, last + 1)) return false;
  if (!HEADING_NOUNS.has(hashes[last])) {
    // "Summary and Next Steps".
    const isTitle = flags[first] & PARAGRAPH_START && flags[last] & CAPITALISED && !namesRelative(tokens, first, last);
    return !!isTitle && namesOtherSection(tokens, first, last, above.section);
  }
  if (!namesRelative(tokens, above.firstToken, above.lastToken)) return (flags[first] & PARAGRAPH_START) !== 0;
  // Under a relative's row, "Ovarian cancer, high risk" is a comment.
  if (!(flags[last] & CAPITALISED)) return false;
  const isLine = flags[first] & LINE_START && last > first && !namesRelative(tokens, first, last + LONGEST_ENTRY);
  return !!(flags[first] & PARAGRAPH_START || isLine);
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
  // Under a row, "Comment: breast cancer" is part of it.
  if (label && !label.form && above !== opener && COMMENT_LABELS.has(tokens.hashes[first])) return false;
  if (label && opener.section === "family history") {
    // "DIABETES: mother" is an entry, and so is "### Mother".
    if (namesRelative(tokens, first, last)) return false;
    // "Problem: gout", "Relation: father" and "Age of Onset: 50" are one entry.
    if (COLUMNS.has(tokens.hashes[first]) && namesRelative(tokens, above.firstToken, last + LONGEST_ENTRY))
      return false;
  }
  if (label?.form === "decorated" || isUnknownHeading(tokens, above, first, last)) return true;
  // A numbered list after a bulleted one is about something else.
  if (flag & NUMBER && listMarkerEnd(tokens, first) >= 0 && tokens.hashes[above.firstToken] === BULLET) return true;
  const hasInlineEntries = opener.bodyToken <= opener.lastToken;
  if (hasInlineEntries && opensOtherList(tokens, opener, above, first) && !namesRelative(tokens, first, last))
    return true;
  const labelLength = label ? tokens.starts[label.lastToken] - tokens.starts[first] : 0;
  if (flag & UPPER_CASE && labelLength > 4) return true;
  if (flag & PARAGRAPH_START && (hasInlineEntries || label || OPENS_NARRATIVE.has(tokens.hashes[first]))) return true;
  const isNextField = hasInlineEntries && label !== undefined && (flag & LINE_START) !== 0;
  if (opener.section === "stopped medications") return isNextField;

  if (opener.section !== "allergies" || !hasInlineEntries) return false;
  return last - first > LONGEST_ENTRY || isNextField;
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
  return !NUMBERS_PROBLEMS.has(opener.section) || findHeading(tokens, opener.firstToken)?.form === "item";
}

/** The second field of "Family history: Mother | Diagnosis: gout". */
function isRelativesField(tokens: Tokens, above: Sentence, { section }: Heading): boolean {
  const first = above.lastToken + 1;
  if (section !== "diagnoses" || tokens.flags[first] & LINE_START || tokens.hashes[first - 1] === PERIOD) return false;
  return namesRelative(tokens, above.firstToken, above.lastToken);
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
      opensSection(tokens, heading, sentences[headingSentence]) &&
      !(section === "family history" && isRelativesField(tokens, sentences[index - 1], heading))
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
