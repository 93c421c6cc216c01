import { SENTENCE_WORDS } from "../text/find-sentence-starts.js";
import { loadPhraseTable } from "../text/load-phrase-table.js";
import { COLON, COMMA, HYPHEN, PERIOD } from "../text/marks.js";
import type { SectionKind } from "../text/sentence.js";
import { CAPITALISED, LINE_START, SPACED, type Tokens, UPPER_CASE, WORD } from "../text/tokenize.js";
import { wordSet } from "../text/word-set.js";
import type { Mention, TaggedNote } from "./mention.js";

export interface Heading {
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
export function findHeading(tokens: Tokens, first: number): Heading | undefined {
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
