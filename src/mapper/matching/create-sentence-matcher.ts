import type { Concept } from "../../ontology/concept.js";
import { createLineage } from "../../ontology/hierarchy.js";
import type { Ontology } from "../../ontology/ontology.js";
import { COMMA, SLASH } from "../../text/marks.js";
import { NUMBER } from "../../text/tokenize.js";
import type { Lexicon } from "../lexicon/lexicon.js";
import { ROLE } from "../lexicon/word-rules.js";
import { MARK, STARTS_WORD } from "../lexicon/words.js";
import { endsPhrase, findJoined, findTerms } from "./find-terms.js";
import {
  createMatch,
  type Disambiguate,
  inReadingOrder,
  type Match,
  type Meaning,
  type Passage,
  type TermSpan,
} from "./match.js";

const LONGEST_CONJUNCT = 3;
const LONGEST_LIST = 8;

function isComma({ tokens, words }: Passage, word: number): boolean {
  return word >= 0 && word < words.count && tokens.hashes[words.tokens[word]] === COMMA;
}

/** The term that the words ending at `last` make with the end of `match`. */
function sharingHead(lexicon: Lexicon, { words }: Passage, last: number, match: Match): TermSpan | undefined {
  for (let first = Math.max(0, last - LONGEST_CONJUNCT + 1); first <= last; first++) {
    if (!(words.traits[first] & STARTS_WORD)) continue;
    for (let head = match.first + 1; head <= match.last; head++) {
      const entry = findJoined(lexicon, words, first, last, head, match.last);
      if (entry >= 0) return { first, last: match.last, entry, loose: true };
    }
  }
  return undefined;
}

/**
 * The terms that share words with `matches[index]`: "breast" in "breast and ovarian cancer", and "C" in "hepatitis B
 * and C". A conjunct that is a condition by itself shares nothing, so "lung disease and cancer" is no lung cancer.
 */
function findCoordinated(lexicon: Lexicon, passage: Passage, matches: Match[], index: number): TermSpan[] {
  const { tokens, words } = passage;
  const { traits, count } = words;
  const match = matches[index];
  const found: TermSpan[] = [];
  const standsAlone = (word: number) =>
    matches
      .slice(Math.max(0, index - LONGEST_LIST), index + LONGEST_LIST)
      .some(({ first, last, meaning }) => first <= word && word <= last && meaning.concept?.group === "disorder");

  let before = match.first - 1;
  while (before >= 0 && traits[before] & ROLE.conjunction) before--;
  if (before < match.first - 1 || tokens.hashes[words.tokens[match.first] - 1] === SLASH) {
    if (isComma(passage, before)) before--;
    while (before >= 0 && !standsAlone(before) && found.length < LONGEST_LIST) {
      const term = sharingHead(lexicon, passage, before, match);
      if (!term) break;
      found.push(term);
      before = isComma(passage, term.first - 1) ? term.first - 2 : -1;
    }
  }

  // Half of a word is not exchanged: "chemotherapy or radiation" is no chemoradiation.
  if (words.tokens[match.last] === words.tokens[match.last - 1]) return found;
  for (let joint = match.last + 1; joint < count - 1 && found.length < LONGEST_LIST; ) {
    if (isComma(passage, joint) && traits[joint + 1] & ROLE.conjunction) joint++;
    const last = joint + 1;
    const isLetter = last < count && tokens.ends[words.tokens[last]] - tokens.starts[words.tokens[last]] === 1;
    if (!(traits[joint] & ROLE.conjunction || (isLetter && isComma(passage, joint)))) break;
    if (last >= count || traits[last] & MARK || standsAlone(last)) break;
    // A letter may have the term's last word after it: "hepatitis B or C infection".
    const end = isLetter && !endsPhrase(words, last) ? last + 1 : last;
    const entry = endsPhrase(words, end) ? findJoined(lexicon, words, match.first, match.last - 1, last, end) : -1;
    if (entry < 0) break;
    found.push({ first: match.first, last: end, entry, loose: true });
    joint = end + 1;
  }
  return found;
}

const HARMLESS = ROLE.qualifier | ROLE.boundary | ROLE.conjunction | ROLE.filler | ROLE.classifier | MARK;
const NEAR_ANCESTORS = 4;

/** Makes the test of whether a term inside a longer match is itself true of the text. */
function createNestingTest(ontology: Ontology) {
  const lineageOf = createLineage(ontology, NEAR_ANCESTORS);
  const isKnownKind = (outer: Concept | null, inner: Concept) => outer !== null && lineageOf(outer).includes(inner);

  return ({ tokens, words }: Passage, outer: Match, inner: TermSpan, meaning: Meaning): boolean => {
    const { concept } = meaning;
    const { traits } = words;
    const { concept: whole, curated } = outer.meaning;
    if (!concept || concept === whole || !(traits[inner.first] & STARTS_WORD)) return false;
    // A release's substance is kept inside the name of its receptor or enzyme: "glutamate receptor". A curated one
    // is not, since it would be taken for a medicine or a test.
    if (!meaning.curated) {
      const leads = inner.first === outer.first && traits[inner.last + 1] & ROLE.acting;
      return Boolean(leads) && concept.group === "drug" && whole?.group === "drug";
    }
    if (concept.group === "lab" && whole?.group === "drug") return false;
    for (let word = outer.first; word <= outer.last; word++) {
      if (traits[word] & ROLE.altering && (word < inner.first || word > inner.last)) return false;
    }
    const isHarmless = (word: number) => (traits[word] & HARMLESS || tokens.flags[words.tokens[word]] & NUMBER) !== 0;
    const isHead = inner.last === outer.last || isHarmless(inner.last + 1);
    // A release's term must not hide what the curated terms alone would have found.
    if (!curated) return isHead || isKnownKind(whole, concept);
    // "Secondary malignant neoplasm of the lung" tells of no lung cancer.
    if (inner.first === outer.first + 1 && traits[outer.first] & ROLE.accompanying) return false;
    // "Repair of an inguinal hernia" still tells of the hernia.
    if (outer.loose && concept.group === "disorder") return isHead && !isKnownKind(whole, concept);
    // "Ovarian squamous cell carcinoma" is read as ovarian cancer, which does not tell of the kind of cell.
    if (outer.meaning.derived && inner.last === outer.last && whole && concept.group === "disorder") {
      return !isKnownKind(whole, concept) && lineageOf(concept).some((kind) => isKnownKind(whole, kind));
    }
    // A curated term's hierarchy already gives what it is a kind of. This adds the lab of "elevated creatinine", the
    // drug of "aspirin allergy", and the complication of "diabetes with neuropathy".
    if (!isHead || (inner.first > outer.first && !isHarmless(inner.first - 1))) return false;
    if (concept.group === "lab" || concept.group === "drug") return whole !== null && whole.group !== concept.group;
    const joint = ROLE.conjunction | ROLE.accompanying;
    const isJoined =
      (inner.first > outer.first && traits[inner.first - 1] & joint) ||
      (inner.last < outer.last && traits[inner.last + 1] & joint);
    return Boolean(isJoined);
  };
}

/** `defined` holds the sentence's uses of abbreviations that the note itself has defined. */
type SentenceMatcher = (passage: Passage, defined: readonly TermSpan[]) => Match[];

/** Takes the longest terms from left to right, then those that they hold or share words with. */
export function createSentenceMatcher(
  ontology: Ontology,
  lexicon: Lexicon,
  disambiguate: Disambiguate,
): SentenceMatcher {
  const isTrueInside = createNestingTest(ontology);

  return (passage, defined) => {
    let found = findTerms(lexicon, passage);
    if (defined.length > 0) found = [...defined, ...found].sort(inReadingOrder);

    const matches: Match[] = [];
    let outer: Match | undefined;
    let innerEnd = -1;
    for (const term of found) {
      const around = outer && term.first <= outer.last ? outer : undefined;
      if (term.last <= innerEnd || (around && term.first === around.first && term.last === around.last)) continue;
      const meaning = term.entry < 0 ? term.defined : disambiguate(passage, term, around ? undefined : outer);
      if (!meaning) {
        if (term.entry < 0) innerEnd = term.last;
      } else if (around && term.last > around.last && takesObject(passage, term, around)) {
        matches.length = matches.lastIndexOf(around);
        outer = createMatch(term, meaning);
        matches.push(outer);
      } else if (!around || (term.last > around.last && outranks(term, meaning, around))) {
        outer = createMatch(term, meaning);
        matches.push(outer);
      } else if (term.last <= around.last) {
        if (meaning.curated) innerEnd = term.last;
        if (isTrueInside(passage, around, term, meaning)) matches.push(createMatch(term, meaning, true));
      }
    }

    const plain = matches.length;
    for (let index = 0; index < plain; index++) {
      const { first, last, loose, nested } = matches[index];
      if (first === last || loose || nested) continue;
      for (const term of findCoordinated(lexicon, passage, matches, index)) {
        const meaning = disambiguate(passage, term, undefined);
        if (meaning && meaning.concept !== matches[index].meaning.concept) matches.push(createMatch(term, meaning));
      }
    }
    return matches.length > plain ? matches.sort(inReadingOrder) : matches;
  };
}

/** "Removal of kidney stone" is about the stone, though "removal of kidney" is a term. */
function takesObject({ words: { traits } }: Passage, term: TermSpan, before: Match): boolean {
  return Boolean(traits[before.first] & ROLE.action && traits[before.first + 1] & ROLE.link && !term.loose);
}

/** Whether a term that starts inside the one before it, and runs on past it, is also a mention. */
function outranks(term: TermSpan, { curated, concept }: Match["meaning"], before: Match): boolean {
  if (before.meaning.concept?.group === "anatomy") return concept?.group !== "anatomy";
  return curated && !term.loose && (!before.meaning.curated || before.loose);
}
