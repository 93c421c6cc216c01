import { findSentenceStarts, SENTENCE_WORDS } from "../text/find-sentence-starts.js";
import { loadPhraseTable } from "../text/load-phrase-table.js";
import { COLON, COMMA, HYPHEN, PERIOD } from "../text/marks.js";
import { wordSet } from "../text/phrase-table.js";
import type { SectionKind, Sentence } from "../text/sentence.js";
import { CAPITALISED, LINE_START, PARAGRAPH_START, SPACED, type Tokens, UPPER_CASE, WORD } from "../text/tokenize.js";
import type { Mention, TaggedNote } from "./mention.js";
import { wordsForPeople } from "./words-for-people.js";

interface Heading {
  /** Undefined for a label that names no section, such as "HEENT:". */
  section: SectionKind | undefined;
  lastToken: number;
  /** In a longer label, the tokens that name the section. */
  keyword?: { firstToken: number; lastToken: number };
}

const LONGEST_LABEL = 8;
const LABEL_MARKS = wordSet("/ & - ( )");
const CLAUSE_WORDS = SENTENCE_WORDS.set("clause");

const [headings, keywords] = ["headings", "keywords"].map((column) =>
  loadPhraseTable("sections.tsv", ({ section }) => section as SectionKind, column),
);

/** The colon that closes a short label starting at `first`, or -1. */
function findColon({ hashes, flags, count }: Tokens, first: number): number {
  for (let at = first + 1; at < count && at <= first + LONGEST_LABEL && !(flags[at] & LINE_START); at++) {
    if (hashes[at] === COLON) return at;
    if (!(flags[at] & WORD) && !LABEL_MARKS.has(hashes[at])) break;
  }
  return -1;
}

function readLabel(tokens: Tokens, first: number, colon: number): Heading {
  const label: Heading = { section: undefined, lastToken: colon };
  let heading = label;
  let longest = -1;
  for (let at = first; at < colon; at++) {
    if (CLAUSE_WORDS.has(tokens.hashes[at])) return label;
    const keyword = keywords.longestAt(tokens, at, colon);
    if (!keyword || keyword.lastToken - at <= longest) continue;
    longest = keyword.lastToken - at;
    heading = {
      section: keyword.values[0],
      lastToken: colon,
      keyword: { firstToken: at, lastToken: keyword.lastToken },
    };
  }
  return heading;
}

/** The heading or label that starts at token `first`. */
function findHeading(tokens: Tokens, first: number): Heading | undefined {
  const { hashes, flags, starts, ends, count } = tokens;
  if (!(flags[first] & WORD)) return undefined;
  const known = headings.longestAt(tokens, first);
  if (known) {
    const section = known.values[0];
    const next = known.lastToken + 1;
    if (hashes[next] === COLON) return { section, lastToken: next };
    const isBetweenCommas = hashes[first - 1] === COMMA && hashes[next] === COMMA && !(flags[first] & SPACED);
    if (isBetweenCommas && flags[first] & UPPER_CASE && ends[known.lastToken] - starts[first] > 4) {
      return { section, lastToken: known.lastToken };
    }
    if (flags[first] & LINE_START && flags[first] & CAPITALISED) {
      // Alone on a line, "PE" is as likely an entry of a problem list.
      const isLong = ends[known.lastToken] - starts[first] > 2;
      if (isLong && (next === count || flags[next] & LINE_START)) return { section, lastToken: known.lastToken };
      if (isLong && (hashes[next] === HYPHEN || hashes[next] === PERIOD) && flags[next + 1] & SPACED) {
        return { section, lastToken: next };
      }
      const isShorthand = section === "past history" || section === "family history" || section === "surgical history";
      if (isShorthand && flags[first] & UPPER_CASE) return { section, lastToken: known.lastToken };
    }
  }
  const colon = findColon(tokens, first);
  return colon < 0 ? undefined : readLabel(tokens, first, colon);
}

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
    if (heading?.section && heading.lastToken <= lastToken) {
      section = heading.section;
      headingSentence = index;
      bodyToken = heading.lastToken + 1;
      while (bodyToken <= lastToken && tokens.hashes[bodyToken] === COMMA) bodyToken++;
    } else if (
      !known &&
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
