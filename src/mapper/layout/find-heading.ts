import { listMarkerEnd, SENTENCE_WORDS } from "../../text/find-sentence-starts.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import { APOSTROPHE, CLOSE_BRACKET, COLON, COMMA, HYPHEN, OPEN_BRACKET, PERIOD, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import type { SectionKind } from "../../text/sentence.js";
import { CAPITALISED, LINE_START, NUMBER, SPACED, type Tokens, UPPER_CASE, WORD } from "../../text/tokenize.js";
import { LAYOUT_WORDS } from "./layout-words.js";

export interface Heading {
  /** Undefined for a label that names no section, such as "HEENT:". */
  section: SectionKind | undefined;
  lastToken: number;
  /** In a longer label, the tokens that name the section. */
  keyword?: { firstToken: number; lastToken: number };
  /** `columns` names those of a table. An `item` is numbered or bulleted, and so may be an entry of a list instead. */
  form?: "columns" | "decorated" | "item";
}

/** Whether a line ends before a token. In a note whose line breaks are being restored, a run of spaces may end one. */
export type EndsLine = (tokens: Tokens, next: number) => boolean;

export const endsLine: EndsLine = ({ flags, count }, next) => next >= count || (flags[next] & LINE_START) !== 0;

const NAMES_ENTRIES: readonly SectionKind[] = ["allergies", "past history", "surgical history", "procedure"];
const LONGEST_LABEL = 8;
const LONGEST_TITLE = 16;
const SHORTEST_BARE_HEADING = 9;
const LONGEST_RULE = 100;
const LABEL_MARKS = wordSet("/ & - ( )");
const DECORATIONS = wordSet("# = * - _ ~ + [ ] < > { } | : ─ ━ ═ 【 】");
const BETWEEN_COLUMNS = wordSet("| / ? ( ) , ;");
const ROMAN_NUMERALS = wordSet("i ii iii iv v vi vii viii ix x a b c d e f g h");
const CLAUSE_WORDS = SENTENCE_WORDS.set("clause");
const FILLERS = LAYOUT_WORDS.set("heading filler");
export const COLUMNS = LAYOUT_WORDS.map("column", (section) => (section || null) as SectionKind | null);

/** They name a column only after another: "Chronic Problems" is a heading. */
export const FLAG_COLUMNS = LAYOUT_WORDS.set("flag column");

const [headings, keywords] = ["headings", "keywords"].map((column) =>
  loadPhraseTable("sections.tsv", ({ section }) => section as SectionKind, column),
);

/** Whether some words hold the name of a section, and none names the `current` one. */
export function namesOtherSection(tokens: Tokens, first: number, last: number, current: SectionKind): boolean {
  const named: SectionKind[] = [];
  for (let at = first; at <= last; at++) {
    const name = keywords.longestAt(tokens, at, last + 1) ?? headings.longestAt(tokens, at, last + 1);
    // "PE" and "ALL" are as likely diseases.
    if (name && tokens.ends[name.lastToken] - tokens.starts[at] > 3) named.push(...name.values);
  }
  // "Seasonal Allergies" and "Heart Problems" are entries.
  return named.length > 0 && named.every((section) => section !== current && !NAMES_ENTRIES.includes(section));
}

/** The colon that closes a short label starting at `first`, or -1. */
function findColon({ hashes, flags, count }: Tokens, first: number): number {
  for (let at = first + 1; at < count && at <= first + LONGEST_LABEL && !(flags[at] & LINE_START); at++) {
    if (hashes[at] === COLON) return at;
    // "Patient's allergies:" may open a section, and "Mother's medications:" may not.
    if (hashes[at] === APOSTROPHE && FILLERS.has(hashes[at - 1])) continue;
    if (!(flags[at] & WORD) && !LABEL_MARKS.has(hashes[at])) break;
  }
  return -1;
}

/** The section that the words from `first` up to `end` name, by their longest keyword. */
function readLabel(tokens: Tokens, first: number, end: number, lastToken = end): Heading {
  const label: Heading = { section: undefined, lastToken };
  let heading = label;
  let longest = -1;
  for (let at = first; at < end; at++) {
    if (CLAUSE_WORDS.has(tokens.hashes[at])) return label;
    const keyword = keywords.longestAt(tokens, at, end);
    if (!keyword || keyword.lastToken - at <= longest) continue;
    longest = keyword.lastToken - at;
    heading = { section: keyword.values[0], lastToken, keyword: { firstToken: at, lastToken: keyword.lastToken } };
  }
  return heading;
}

/** "Allergen | Reaction", "Diagnosis Date". */
function readColumns(tokens: Tokens, first: number, isLineEnd: EndsLine): Heading | undefined {
  let section: SectionKind | undefined;
  let at = first;
  let columns = 0;
  for (; at < tokens.count && at < first + 2 * LONGEST_TITLE && (at === first || !endsLine(tokens, at)); at++) {
    const column = columns > 0 && FLAG_COLUMNS.has(tokens.hashes[at]) ? null : COLUMNS.get(tokens.hashes[at]);
    if (column === undefined && !BETWEEN_COLUMNS.has(tokens.hashes[at])) break;
    if (column !== undefined && tokens.flags[at] & CAPITALISED) columns++;
    section ??= column ?? undefined;
  }
  return columns > 1 && isLineEnd(tokens, at) ? { section, lastToken: at - 1, form: "columns" } : undefined;
}

/** The last token of a line on which only a date, a bracket or decoration follows token `last`, or -1. */
function endOfTitle(tokens: Tokens, last: number, isLineEnd: EndsLine): number {
  const { hashes, flags } = tokens;
  let isInBracket = false;
  for (let at = last + 1; at < last + LONGEST_RULE; at++) {
    if (isLineEnd(tokens, at)) return at - 1;
    if (hashes[at] === OPEN_BRACKET || hashes[at] === CLOSE_BRACKET) isInBracket = hashes[at] === OPEN_BRACKET;
    else if (isInBracket ? CLAUSE_WORDS.has(hashes[at]) : flags[at] & WORD && !FILLERS.has(hashes[at])) break;
    else if (!isInBracket && !(flags[at] & (WORD | NUMBER)) && hashes[at] !== SLASH && !DECORATIONS.has(hashes[at]))
      break;
  }
  return -1;
}

/** A heading that has its line to itself, and needs no colon: "Allergies as of 9/14/22", "Family Hx Table". */
function readTitle(tokens: Tokens, first: number, isLineEnd: EndsLine): Heading | undefined {
  const { hashes, starts, ends } = tokens;
  const known = headings.longestAt(tokens, first);
  // Alone on a line, "PE" is as likely an entry of a problem list.
  if (known && ends[known.lastToken] - starts[first] > 2) {
    let next = known.lastToken + 1;
    while (!isLineEnd(tokens, next) && DECORATIONS.has(hashes[next])) next++;
    if (isLineEnd(tokens, next)) return { section: known.values[0], lastToken: next - 1 };
  }
  let end = first;
  let hasKeyword = false;
  while (end < first + LONGEST_TITLE && (end === first || !isLineEnd(tokens, end))) {
    const keyword = keywords.longestAt(tokens, end);
    if (!keyword && !FILLERS.has(hashes[end])) break;
    if (keyword) hasKeyword = true;
    end = (keyword?.lastToken ?? end) + 1;
  }
  const lastToken = hasKeyword ? endOfTitle(tokens, end - 1, isLineEnd) : -1;
  const title = lastToken < 0 ? undefined : readLabel(tokens, first, end, lastToken);
  return title?.section ? title : undefined;
}

/** "## Allergies", "=== PLAN ===", "[Family History]" and "IV. MEDICATIONS:". */
function readDecorated(tokens: Tokens, first: number, isLineEnd: EndsLine): Heading | undefined {
  const { hashes, flags, count } = tokens;
  const isLettered = ROMAN_NUMERALS.has(hashes[first]) && hashes[first + 1] === PERIOD;
  const marker = isLettered ? first + 1 : listMarkerEnd(tokens, first);
  let word = Math.max(first, marker + 1);
  while (word < count && word < first + LONGEST_RULE && DECORATIONS.has(hashes[word])) word++;
  if (word === first || word >= count || !(flags[word] & CAPITALISED)) return undefined;
  const form = word === marker + 1 ? "item" : "decorated";
  const title = readTitle(tokens, word, isLineEnd);
  if (title) return { ...title, form };
  const known = headings.longestAt(tokens, word);
  const isBullet = marker === first;
  if (known && (form === "decorated" || !isBullet)) {
    let last = known.lastToken;
    while (!isLineEnd(tokens, last + 1) && DECORATIONS.has(hashes[last + 1]) && hashes[last] !== COLON) last++;
    const isClosed =
      hashes[last] === COLON || (form === "decorated" && last > known.lastToken && hashes[last] !== HYPHEN);
    if (isClosed) return { section: known.values[0], lastToken: last, form };
  }
  // Two dashes are a bullet: "-- Penicillin -- Rash".
  const fewestMarks = hashes[first] === HYPHEN ? 3 : 2;
  if (form === "item" || word - first < fewestMarks || hashes[first] !== hashes[first + 1]) return undefined;
  // It names no section that we know, and may name a problem, so its words are left in the text.
  return { ...readLabel(tokens, word, word), lastToken: word - 1, form };
}

/** The heading or label that starts at token `first`. */
export function findHeading(
  tokens: Tokens,
  first: number,
  startsLine = (tokens.flags[first] & LINE_START) !== 0,
  isLineEnd = endsLine,
): Heading | undefined {
  const { hashes, flags, starts, ends } = tokens;
  if (startsLine) {
    const whole =
      readColumns(tokens, first, isLineEnd) ??
      (flags[first] & CAPITALISED ? readTitle(tokens, first, isLineEnd) : undefined) ??
      (flags[first] & WORD && hashes[first + 1] !== PERIOD ? undefined : readDecorated(tokens, first, isLineEnd));
    if (whole) return whole;
  }
  if (!(flags[first] & WORD)) return undefined;
  const known = headings.longestAt(tokens, first);
  if (known) {
    const section = known.values[0];
    const next = known.lastToken + 1;
    if (hashes[next] === COLON) return { section, lastToken: next };
    const length = ends[known.lastToken] - starts[first];
    const isBetweenCommas = hashes[first - 1] === COMMA && hashes[next] === COMMA && !(flags[first] & SPACED);
    if (isBetweenCommas && flags[first] & UPPER_CASE && length > 4) return { section, lastToken: known.lastToken };
    if (startsLine && flags[first] & CAPITALISED) {
      // "FHx...... gout".
      let dot = next;
      while (hashes[dot] === PERIOD && dot < next + LONGEST_RULE) dot++;
      if (dot > next + 3) return { section, lastToken: dot - 1 };
      if (length > 2 && (hashes[next] === HYPHEN || hashes[next] === PERIOD) && flags[next + 1] & SPACED) {
        return { section, lastToken: next };
      }
      const isShorthand = section === "past history" || section === "family history" || section === "surgical history";
      if (isShorthand && flags[first] & UPPER_CASE) return { section, lastToken: known.lastToken };
      if (hashes[next] === OPEN_BRACKET && section === "review of systems")
        return { section, lastToken: known.lastToken };
    }
    // Capitals stand out from the text that follows, even where no space is left of the line break.
    const isBeforeText = (flags[next] & (WORD | UPPER_CASE)) === WORD && (startsLine || flags[next] & CAPITALISED);
    const isAfterText = startsLine || !(flags[first - 1] & UPPER_CASE);
    if (
      flags[first] & flags[known.lastToken] & UPPER_CASE &&
      length >= SHORTEST_BARE_HEADING &&
      isBeforeText &&
      isAfterText
    ) {
      return { section, lastToken: known.lastToken };
    }
  }
  const colon = findColon(tokens, first);
  return colon < 0 ? undefined : readLabel(tokens, first, colon);
}
