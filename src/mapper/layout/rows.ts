// The rows of tables and the entries of problem lists, each of which speaks for itself.

import { isProblem } from "../../ontology/concept.js";
import { endsInConnective, listMarkerEnd } from "../../text/find-sentence-starts.js";
import { CLOSE_BRACKET, COLON, COMMA, HYPHEN, OPEN_BRACKET, PIPE, QUESTION_MARK, SLASH } from "../../text/marks.js";
import { findWord, wordSet } from "../../text/phrase-table.js";
import {
  CAPITALISED,
  hashOf,
  LINE_START,
  NUMBER,
  SPACED,
  type Tokens,
  tokenText,
  UPPER_CASE,
  WIDE_GAP,
  WORD,
} from "../../text/tokenize.js";
import { type Effect, groupOf } from "../context/load-cue-rules.js";
import { cueOf, type Mention } from "../mention.js";
import { FLAG_COLUMNS } from "./find-heading.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { isInTerm, LISTS_PROBLEMS, mark, type Place, type Run, startsCell, unmark } from "./place.js";
import { readAnswer } from "./read-answer.js";

const QUALIFIERS = LAYOUT_WORDS.set("qualifier");
const ENVELOPES = LAYOUT_WORDS.set("envelope");
const REMARKS = LAYOUT_WORDS.table("row remark");
const AFFIRMING = LAYOUT_WORDS.set("affirming");
const [COLONS, ALTERNATIVES, ENDS_LIST, OPENS_DETAIL] = [":", "or nor", "; ) .", ", ("].map(wordSet);
const TURNS = LAYOUT_WORDS.set("ends denying label");
const MARKERS = LAYOUT_WORDS.set("marker");
const OWN_ENTRY = LAYOUT_WORDS.set("own entry");
const WHOLE_DENIALS = LAYOUT_WORDS.table("whole denial");
const EMPTY_FIELDS = LAYOUT_WORDS.table("empty field");
const DENYING_LABELS = LAYOUT_WORDS.table("denying label");
const [NO, DEGREE, CLOSE_SQUARE, PLUS, STAR, HASH] = ["no", "°", "]", "+", "*", "#"].map(hashOf);
const FURTHEST_QUALIFIER = 3;
const LONGEST_ROW = 4;

/** "No fever | Asthma": a denial stays in its cell, unless it ends there and the row has named nothing before it. */
function leavesCell({ tokens, sentence, terms }: Place, mention: Mention, cue: Run): boolean {
  if (tokens.hashes[cue.lastToken + 1] === CLOSE_SQUARE && tokens.flags[cue.lastToken] & WORD) return true;
  const opensRow = terms.length > 0 && terms[0].firstToken > cue.lastToken;
  for (let at = cue.lastToken + 1; at <= mention.firstToken; at++) {
    if (!startsCell(tokens, at) || (opensRow && at <= cue.lastToken + 2 && at <= terms[0].firstToken)) continue;
    if (tokens.hashes[at - 1] !== COLON && !endsInConnective(tokens, sentence.firstToken, at)) return true;
  }
  return false;
}

/** The comma, or the slash or dash between spaces, that parts two entries. */
function findEntryBreak({ hashes, flags }: Tokens, first: number, last: number): number {
  for (let at = first; at < last; at++) {
    if (hashes[at] === COMMA || ((hashes[at] === SLASH || hashes[at] === HYPHEN) && flags[at] & SPACED)) return at;
  }
  return -1;
}

/**
 * Whether a denial belongs to an earlier entry of a list of problems, as in "migraine without aura, gout". An "or" makes
 * one list of what follows it.
 */
function leavesEntry(place: Place, mention: Mention, cue: Run): "surely" | "perhaps" | undefined {
  const { tokens, sentence, terms } = place;
  const { hashes } = tokens;
  if (!QUALIFIERS.has(hashes[cue.firstToken])) return undefined;
  const entry = terms.findLast(({ lastToken }) => lastToken < cue.firstToken);
  const isOwnEntry = OWN_ENTRY.has(hashes[mention.firstToken - 1]);
  if (!entry && !isOwnEntry) return undefined;
  const border = findEntryBreak(tokens, cue.lastToken + 1, mention.firstToken);
  const end = findWord(tokens, ENDS_LIST, mention.lastToken + 1, sentence.lastToken);
  if (findWord(tokens, ALTERNATIVES, cue.lastToken, end < 0 ? sentence.lastToken : end) >= 0) return undefined;
  if (border >= 0 && findWord(tokens, QUALIFIERS, border, mention.firstToken) >= 0) return undefined;
  if (border >= 0 && isOwnEntry) return "surely";
  if (!entry || entry.negated || cue.firstToken - entry.lastToken > FURTHEST_QUALIFIER) return undefined;
  const denied = terms.find(({ firstToken }) => firstToken > cue.lastToken);
  if (border < 0) {
    // Entries that have lost their commas: "varices without bleeding cirrhosis ascites".
    const isRun =
      denied &&
      groupOf(denied) !== "anatomy" &&
      denied.lastToken < mention.firstToken &&
      groupOf(mention) === "disorder";
    let at = cue.lastToken + 1;
    while (isRun && at < mention.firstToken && isInTerm(place, at)) at++;
    return isRun && at === mention.firstToken ? "perhaps" : undefined;
  }
  if (!LISTS_PROBLEMS.has(sentence.section) && !entry.historical) return undefined;
  // "Asthma, no diabetes, gout" may be read either way.
  return hashes[cue.firstToken - 1] === COMMA && hashes[cue.firstToken] === NO ? "perhaps" : "surely";
}

/** The mark that opens an item within a line, as in "(2) gout", "#Gout", "+gout" and "* gout", or 0. */
function itemMarkAt(tokens: Tokens, at: number): number {
  const { hashes, flags } = tokens;
  const hash = hashes[at];
  if (!(flags[at] & SPACED)) return 0;
  if (hash === OPEN_BRACKET) {
    const isNumbered = flags[at + 1] & NUMBER && hashes[at + 2] === CLOSE_BRACKET;
    return isNumbered || listMarkerEnd(tokens, at) >= 0 ? hash : 0;
  }
  if (!(flags[at + 1] & WORD)) return 0;
  return (flags[at + 1] & SPACED ? hash === STAR || hash === HYPHEN : hash === HASH || hash === PLUS) ? hash : 0;
}

/** Whether a denial belongs to an earlier item of a list that has lost its line breaks: "(1) no fever (2) asthma". */
function leavesItem({ tokens, sentence, terms }: Place, mention: Mention, cue: Run): "surely" | "perhaps" | undefined {
  const { hashes, flags } = tokens;
  const label = EMPTY_FIELDS.longestAt(tokens, cue.firstToken);
  if (label && findWord(tokens, QUALIFIERS, label.lastToken, mention.firstToken) < 0) return "surely";
  const denied = terms.find(({ firstToken }) => firstToken >= cue.firstToken);
  if (!denied || denied.lastToken >= mention.firstToken) return undefined;
  for (let at = denied.lastToken + 1; at < mention.firstToken; at++) {
    const itemMark = itemMarkAt(tokens, at);
    if (itemMark === PLUS) return "surely";
    for (let earlier = sentence.firstToken; itemMark && earlier < cue.firstToken; earlier++)
      if (itemMarkAt(tokens, earlier) === itemMark) return itemMark === HYPHEN ? "perhaps" : "surely";
  }
  const next = denied.lastToken + 1;
  const isWhole = hashes[next] === COMMA && WHOLE_DENIALS.longestAt(tokens, cue.firstToken)?.lastToken === next - 1;
  // The two eyes' cells: "No hemorrhage Vitreous detachment".
  const isNextCell =
    (flags[next] & (CAPITALISED | UPPER_CASE)) === CAPITALISED &&
    !(flags[denied.lastToken] & CAPITALISED) &&
    groupOf(denied) !== "anatomy";
  if (!(isWhole || isNextCell) || findWord(tokens, ALTERNATIVES, next, sentence.lastToken) >= 0) return undefined;
  // "Never smoker, no alcohol" has a denial of its own.
  if (findWord(tokens, QUALIFIERS, next, mention.firstToken) >= 0) return undefined;
  return isWhole ? "surely" : "perhaps";
}

/** Some exports write each bullet as a question mark. */
function opensWithLostBullet({ tokens, sentences, index }: Place): boolean {
  const opens = (at: number) => {
    const first = sentences[at]?.firstToken;
    return tokens.hashes[first] === QUESTION_MARK && (tokens.flags[first + 1] & SPACED) !== 0;
  };
  if (!opens(index)) return false;
  const above = sentences[index - 1];
  const isUnderColumns = above && above.bodyToken > above.lastToken && above.headingSentence !== index - 1;
  return (
    isUnderColumns ||
    (opens(index - 1) && (opens(index + 1) || opens(index - 2))) ||
    (opens(index + 1) && opens(index + 2))
  );
}

/** Whether a denial after a problem is of a detail of it: "Sepsis (POA: No)", "breast cancer, ER/PR neg". */
function answersOtherThing(tokens: Tokens, mention: Mention, { firstToken }: Run): boolean {
  const { hashes } = tokens;
  // After a date, "No" is in a column such as "Resolved".
  if (hashes[firstToken] === NO && hashes[firstToken - 2] === SLASH && hashes[firstToken - 4] === SLASH) return true;
  if (firstToken - 2 > mention.lastToken && FLAG_COLUMNS.has(hashes[firstToken - 2])) return true;
  const marker = findWord(
    tokens,
    MARKERS,
    Math.max(mention.lastToken + 1, firstToken - FURTHEST_QUALIFIER),
    firstToken,
  );
  // "Metastasis to nodes negative" is denied.
  return groupOf(mention) === "disorder" && findWord(tokens, OPENS_DETAIL, mention.lastToken + 1, marker) >= 0;
}

/** "Vasculitis (ANCA neg)" may name a kind of the disease, or the test that ruled it out. A scan does the second. */
function deniesAbbreviation({ tokens, terms }: Place, mention: Mention, { firstToken, lastToken }: Run): boolean {
  const { hashes, flags } = tokens;
  if (groupOf(mention) !== "disorder" || hashes[mention.lastToken + 1] !== OPEN_BRACKET) return false;
  const name = mention.lastToken + 2;
  if (name >= firstToken || lastToken > firstToken || !(flags[name] & UPPER_CASE)) return false;
  return !terms.some((term) => term.firstToken === name && groupOf(term) === "procedure");
}

/** Takes back the cues that belong to another cell or entry. */
export function keepCuesInPlace(place: Place, mention: Mention): void {
  const { tokens, sentence } = place;
  if (
    mention.uncertain &&
    opensWithLostBullet(place) &&
    cueOf(tokens, mention, "uncertain")?.lastToken === sentence.firstToken
  )
    unmark(mention, "uncertain");
  const cue = mention.negated && cueOf(tokens, mention, "negated");
  if (!cue || cue.firstToken < sentence.firstToken) return;
  if (cue.lastToken >= mention.firstToken) {
    if (answersOtherThing(tokens, mention, cue)) unmark(mention, "negated");
    else if (deniesAbbreviation(place, mention, cue)) {
      unmark(mention, "negated");
      mark(tokens, mention, "uncertain", cue);
    }
    return;
  }
  const leaves = leavesCell(place, mention, cue)
    ? "surely"
    : (leavesItem(place, mention, cue) ?? leavesEntry(place, mention, cue));
  // "Nonsmoker" holds its own denial.
  if (!leaves || /^non/i.test(tokenText(tokens, mention.firstToken))) return;
  unmark(mention, "negated");
  if (leaves === "perhaps") mark(tokens, mention, "uncertain", cue);
}

/** A cell that denies the rest of its row: "Eyes | Negative | Glaucoma, cataract". */
function findDenyingCell({ tokens, sentence, terms }: Place, mention: Mention): Run | undefined {
  const { hashes } = tokens;
  const next = terms.find(({ concept }) => concept?.group !== "anatomy")?.firstToken ?? mention.firstToken;
  const hasDash = hashes[next - 1] === HYPHEN && tokens.flags[next] & SPACED && next - 2 === sentence.firstToken;
  const hasGap = tokens.flags[next] & WIDE_GAP && next - 1 === sentence.firstToken;
  if (next === sentence.firstToken || mention.firstToken < next || !(hasDash || hasGap || startsCell(tokens, next)))
    return undefined;
  const at = hasDash || hashes[next - 1] === PIPE ? next - 2 : next - 1;
  const isCell = at === sentence.firstToken || (at > sentence.firstToken && startsCell(tokens, at));
  if (!isCell || hashes[at - 1] === COLON || hashes[at - 1] === QUESTION_MARK) return undefined;
  const isList =
    findWord(tokens, COLONS, next, sentence.lastToken) < 0 && findWord(tokens, AFFIRMING, next, mention.firstToken) < 0;
  const answer = isList ? readAnswer(tokens, at) : undefined;
  return answer?.value === "no" ? answer : undefined;
}

/** A label that denies the rest of its sentence: "General: Not Present- Chills, Fever". */
function findDenyingLabel({ tokens, sentence }: Place, mention: Mention): Run | undefined {
  const { hashes, flags } = tokens;
  let firstToken = mention.firstToken;
  while (firstToken > sentence.bodyToken && hashes[firstToken - 1] !== COLON) firstToken--;
  const label = flags[firstToken] & CAPITALISED && DENYING_LABELS.longestAt(tokens, firstToken, mention.firstToken);
  if (!label || flags[label.lastToken] & SPACED) return undefined;
  const turn = findWord(tokens, TURNS, label.lastToken + 1, mention.firstToken);
  return turn < 0 ? { firstToken, lastToken: label.lastToken } : undefined;
}

/** Whether a plus affirms something, as in "+cough". In "aspirin + clopidogrel" it joins. */
function hasPlusSign({ hashes, flags }: Tokens, { firstToken, lastToken }: Run): boolean {
  for (let at = firstToken; at < lastToken; at++)
    if (hashes[at] === PLUS && !(at > firstToken && flags[at - 1] & (WORD | NUMBER) && flags[at + 1] & SPACED))
      return true;
  return false;
}

/** The sign of "-fever, +cough", or of "°oedema". A dash with no comma or plus beside it may be a bullet. */
function findMinus({ tokens, sentence }: Place, { firstToken, lastToken, concept }: Mention): Run | undefined {
  const { hashes, flags } = tokens;
  const at = firstToken - 1;
  if (hashes[at] !== HYPHEN && hashes[at] !== DEGREE) return undefined;
  if ((flags[at] & (SPACED | LINE_START)) !== SPACED || !concept) return undefined;
  if (!isProblem(concept) && sentence.section !== "social history") return undefined;
  const isGlued = !(flags[firstToken] & SPACED);
  const isInList = hashes[at - 1] === COMMA || (hashes[lastToken + 1] === COMMA && hashes[lastToken + 2] === HYPHEN);
  const isMinus = hashes[at] === DEGREE || tokenText(tokens, at) === "−";
  if (!isMinus && sentence.section === "assessment") return undefined;
  const hasPlus = hasPlusSign(tokens, sentence);
  const isSign = isGlued ? isMinus || isInList || hasPlus : hashes[at] === HYPHEN && (isMinus || (isInList && hasPlus));
  return isSign ? { firstToken: at, lastToken: at } : undefined;
}

/** The remark under a listed drug, before the next row: "(Patient not taking: Reported on 6/2/23)". */
function applyRemark({ tokens, sentences, index }: Place, mention: Mention): void {
  for (let next = index; next < index + LONGEST_ROW && next < sentences.length; next++) {
    const { firstToken, lastToken } = sentences[next];
    for (let at = Math.max(firstToken, mention.lastToken + 1); at <= lastToken; at++) {
      const remark = REMARKS.longestAt(tokens, at);
      if (remark && !(tokens.flags[remark.lastToken + 1] & WORD)) {
        mark(tokens, mention, remark.values[0] as Effect, { firstToken: at, lastToken: remark.lastToken });
        return;
      }
      if (at === firstToken && tokens.flags[at] & LINE_START && !REMARKS.longestAt(tokens, at + 1)) return;
    }
  }
}

/** Gives a mention what the rest of its row says. */
export function applyRow(place: Place, mention: Mention): void {
  const { tokens, sentence } = place;
  const { firstToken, section } = sentence;
  const denial =
    !mention.negated &&
    (findDenyingCell(place, mention) ?? findDenyingLabel(place, mention) ?? findMinus(place, mention));
  if (denial) mark(tokens, mention, "negated", denial);
  if (section === "medications" && mention.status === "active") applyRemark(place, mention);
  const bar = tokens.flags[firstToken + 1] & NUMBER ? firstToken + 2 : firstToken + 1;
  if (tokens.hashes[bar] === PIPE && !(tokens.flags[bar] & SPACED) && ENVELOPES.has(tokens.hashes[firstToken]))
    mark(tokens, mention, "hypothetical", { firstToken, lastToken: bar });
}
