// Whose a mention is, where no cue in its own clause says: pronouns, headings, mothers and babies.
import { GROUPS } from "../../ontology/concept.js";
import { cached } from "../../platform/collections.js";
import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { COLON } from "../../text/marks.js";
import { type PhraseTable, wordMap } from "../../text/phrase-table.js";
import { readNumber } from "../../text/read-number.js";
import type { SectionKind, Sentence } from "../../text/sentence.js";
import { CAPITALISED, hashOf, LINE_START, PARAGRAPH_START, type Tokens, WIDE_GAP } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { findSex } from "../values/find-demographics.js";
import { wordsForPeople } from "../words-for-people.js";
import type { FoundCue } from "./find-cues.js";
import { applyEffect, CONTEXT_WORDS, type CueRule, groupOf } from "./load-cue-rules.js";

const SEXES = ["female", "male"] as const;
const bySex = (wordsOf: (sex: (typeof SEXES)[number]) => string[]) =>
  wordMap(Object.fromEntries(SEXES.map((sex) => [wordsOf(sex).join(" "), sex])));
const PRONOUNS = bySex(CONTEXT_WORDS.phrases);
const POSSESSIVES = bySex((sex) => CONTEXT_WORDS.phrases(`of ${sex}`));
const SEX_OF_PERSON = bySex(wordsForPeople);
const PEOPLE = wordMap({
  [wordsForPeople("family").join(" ")]: "family",
  [wordsForPeople("other").join(" ")]: "other",
} as const);
const SPOUSES = CONTEXT_WORDS.set("spouse");
const WIDOWED = CONTEXT_WORDS.set("widowed");
const DIED = CONTEXT_WORDS.set("died");
const DETERMINERS = CONTEXT_WORDS.set("before person");
const STAYS_ON = CONTEXT_WORDS.set("stays on");
const ATTENDS = CONTEXT_WORDS.set("attends");
const FINITE = CONTEXT_WORDS.set("finite");
const OF_MOTHER = CONTEXT_WORDS.set("of mother");
const NAMES_PATIENT = CONTEXT_WORDS.set("patient");
const OF = hashOf("of");
const CHILD = CONTEXT_WORDS.table("child");
const HAS_CHILD = CONTEXT_WORDS.table("has child");
const ADULT = CONTEXT_WORDS.table("adult");

const FURTHEST_ANTECEDENT = 30;
/** A note says who it is about within this many tokens. */
const OPENING = 150;
const LONGEST_LABEL = 5;
const LONGEST_BLOCK = 10;

const SPOUSE: CueRule = { effect: "other", attribute: "subject", direction: "before", reach: 40, groups: GROUPS };

const sexes = new WeakMap<Tokens, string | undefined>();
const ages = new WeakMap<Tokens, CueRule["patient"]>();

function ageGroupOf(tokens: Tokens): CueRule["patient"] {
  return cached(ages, tokens, () => {
    for (let at = 0; at < Math.min(tokens.count, OPENING); at++) {
      // "Twenty-five-year-old" is no child of five.
      const endsNumber = readNumber(tokens, at - 2)?.lastToken === at || readNumber(tokens, at - 1)?.lastToken === at;
      const child = endsNumber ? undefined : CHILD.longestAt(tokens, at);
      // Nor is "her three-month-old" or "a 6-week-old son" the patient.
      const isOwned = (from: number) => POSSESSIVES.has(tokens.hashes[from]) && readNumber(tokens, from + 1);
      if (
        child &&
        ![at - 2, at - 3].some(isOwned) &&
        !PEOPLE.has(tokens.hashes[child.lastToken + 1]) &&
        ![at - 1, at - 2].some((from) => HAS_CHILD.longestAt(tokens, from)?.lastToken === at - 1)
      )
        return "child";
      if (child) at = child.lastToken;
      else if (ADULT.longestAt(tokens, at)) return "adult";
    }
    return undefined;
  });
}

const holdsFor = (tokens: Tokens, { patient }: CueRule): boolean => !patient || patient === ageGroupOf(tokens);

/** "Maternal fever" is another's in a newborn's note, and "the baby has jaundice" in the mother's. */
export function cuesForPatient(tokens: Tokens, cues: FoundCue[]): FoundCue[] {
  return cues.some(({ rule }) => rule.patient) ? cues.filter(({ rule }) => holdsFor(tokens, rule)) : cues;
}

const personAt = (rules: PhraseTable<CueRule>, tokens: Tokens, at: number): CueRule | undefined =>
  rules
    .longestAt(tokens, at)
    ?.values.find((rule) => rule.attribute === "subject" && rule.direction === "before" && holdsFor(tokens, rule));

/** The nearest person whom a pronoun may mean. After "widowed", "he died" means the spouse. */
function findAntecedent({ hashes }: Tokens, pronoun: number, sex: string): number | undefined {
  const hasDied = DIED.has(hashes[pronoun + 1]);
  for (let at = pronoun - 1; at >= Math.max(0, pronoun - FURTHEST_ANTECEDENT); at--) {
    const own = SEX_OF_PERSON.get(hashes[at]);
    const mayBe = own ? own === sex : PEOPLE.has(hashes[at]) && POSSESSIVES.has(hashes[at - 1]);
    if (mayBe || (hasDied && WIDOWED.has(hashes[at]))) return at;
  }
  return undefined;
}

const sexOfPatient = (tokens: Tokens) => cached(sexes, tokens, () => findSex(tokens.text)?.sex);

/** In a man's note, "his wife came too; she has dementia" is about the wife: such a pronoun becomes her cue. */
export function resolvePronouns(rules: PhraseTable<CueRule>, tokens: Tokens, cues: FoundCue[]): void {
  const { hashes } = tokens;
  for (const cue of cues) {
    const sex = cue.rule.effect === "patient" && PRONOUNS.get(hashes[cue.firstToken]);
    const person = sex ? findAntecedent(tokens, cue.firstToken, sex) : undefined;
    if (person === undefined) continue;
    if (WIDOWED.has(hashes[person])) {
      cue.rule = SPOUSE;
      continue;
    }
    const patientSex = sexOfPatient(tokens) ?? POSSESSIVES.get(hashes[person - 1]);
    if (patientSex ? patientSex === sex : !SPOUSES.has(hashes[person])) continue;
    cue.rule = personAt(rules, tokens, person) ?? cue.rule;
  }
}

/** The person whom a sentence is about from start to end: "Her mother lives with them." */
function topicOf({ hashes }: Tokens, { bodyToken, lastToken }: Sentence): number | undefined {
  let person = bodyToken;
  while (DETERMINERS.has(hashes[person])) person++;
  if (!PEOPLE.has(hashes[person]) || !STAYS_ON.has(hashes[person + 1]) || ATTENDS.has(hashes[person + 2]))
    return undefined;
  if (lastToken - person > FURTHEST_ANTECEDENT) return undefined;
  for (let at = person; at <= lastToken; at++) if (NAMES_PATIENT.has(hashes[at])) return undefined;
  return person;
}

const OPEN_SECTIONS: readonly SectionKind[] = ["none", "other", "present illness", "social history"];

/** After such a sentence, one with no subject, or with a pronoun that fits both, may be of either. */
function findRival({ tokens, sentences }: TaggedNote, index: number, cues: readonly FoundCue[]): number | undefined {
  const { hashes, flags } = tokens;
  const { firstToken, lastToken, bodyToken, section } = sentences[index];
  if (index === 0 || bodyToken > firstToken || !OPEN_SECTIONS.includes(section)) return undefined;
  const person = topicOf(tokens, sentences[index - 1]);
  if (person === undefined || flags[firstToken] & (LINE_START | WIDE_GAP) || listMarkerEnd(tokens, firstToken) >= 0)
    return undefined;
  const pronoun = PRONOUNS.get(hashes[firstToken]);
  if (pronoun) {
    const isPastHelp = DIED.has(hashes[person + 1]) && !DIED.has(hashes[firstToken + 1]);
    return pronoun === SEX_OF_PERSON.get(hashes[person]) && !isPastHelp && !NAMES_PATIENT.has(hashes[firstToken + 1])
      ? person
      : undefined;
  }
  for (let at = firstToken + 1; at <= lastToken; at++) if (FINITE.has(hashes[at])) return undefined;
  return POSSESSIVES.has(hashes[firstToken]) || cues.some(({ rule }) => rule.effect === "patient") ? undefined : person;
}

/** A label such as "Maternal labs:" or "Donor history:" above a sentence, in the same block. */
function findLabel(rules: PhraseTable<CueRule>, { tokens, sentences }: TaggedNote, index: number) {
  const { hashes, flags } = tokens;
  for (let at = index; at >= Math.max(0, index - LONGEST_BLOCK); at--) {
    const { firstToken, lastToken, bodyToken } = sentences[at];
    const isHeading = bodyToken > firstToken;
    const labelEnd = isHeading ? bodyToken - 1 : lastToken;
    if (isHeading || hashes[lastToken] === COLON) {
      // Text on a label's own line is all that it governs.
      if (labelEnd - firstToken > LONGEST_LABEL || (at < index && labelEnd < lastToken)) return undefined;
      const rule = personAt(rules, tokens, firstToken);
      return rule && { rule, start: tokens.starts[firstToken], end: tokens.ends[labelEnd] };
    }
    const opensSection = sentences[at].headingSentence === at;
    if (opensSection || flags[firstToken] & PARAGRAPH_START || !(flags[firstToken] & LINE_START)) break;
  }
  return undefined;
}

function isOfMother(tokens: Tokens, { firstToken, lastToken }: Mention): boolean {
  for (let at = firstToken; at <= lastToken; at++)
    if (OF_MOTHER.has(tokens.hashes[at])) return ageGroupOf(tokens) === "child";
  return false;
}

/** "A diabetic mother", unlike "a diabetic mother of two". */
function describedPerson({ hashes, flags }: Tokens, mention: Mention, { lastToken }: Sentence) {
  const next = mention.lastToken + 1;
  if (next > lastToken || flags[next] & (CAPITALISED | LINE_START | WIDE_GAP) || groupOf(mention) !== "disorder")
    return undefined;
  const isPatient = hashes[next + 1] === OF || STAYS_ON.has(hashes[next + 1]);
  return isPatient || !DETERMINERS.has(hashes[mention.firstToken - 1]) ? undefined : PEOPLE.get(hashes[next]);
}

/** Gives to others the mentions that the cues have left as the patient's. */
export function scopePeople(
  rules: PhraseTable<CueRule>,
  tagged: TaggedNote,
  index: number,
  cues: readonly FoundCue[],
  mentions: readonly Mention[],
): void {
  const { tokens, sentences } = tagged;
  const sentence = sentences[index];
  const label =
    sentence.section === "family history" || sentence.section === "social history"
      ? undefined
      : findLabel(rules, tagged, index);
  const rival = findRival(tagged, index, cues);
  const ownFrom = label && cues.find(({ rule }) => rule.effect === "patient")?.firstToken;
  for (const mention of mentions) {
    if (mention.subject !== "patient") continue;
    const described = describedPerson(tokens, mention, sentence);
    if (described) applyEffect(mention, described, mention.end, tokens.ends[mention.lastToken + 1]);
    else if (isOfMother(tokens, mention)) applyEffect(mention, "other", mention.start, mention.end);
    else if (label && mention.firstToken < (ownFrom ?? Infinity))
      applyEffect(mention, label.rule.effect, label.start, label.end);
    else if (rival !== undefined) applyEffect(mention, "uncertain", tokens.starts[rival], tokens.ends[rival]);
  }
}
