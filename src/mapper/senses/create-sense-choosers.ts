import { type Concept, starterId } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { CAPITALISED, NUMBER, SPACED, UPPER_CASE, WORD } from "../../text/tokenize.js";
import { FORM } from "../lexicon/lexicon.js";
import { ROLE } from "../lexicon/word-rules.js";
import type { Disambiguate, Meaning, Passage, TermSpan } from "../matching/match.js";
import type { Reading } from "../matching/read-term.js";
import type { Mention } from "../mention.js";
import { createRuleScorer, readSenseRules, type SenseRule, WEIGHT } from "./sense-rules.js";

const LISTS = new Set(["past history", "surgical history", "diagnoses", "family history", "medications"]);

/** Whether an abbreviation or brand that spells an everyday word is set apart from one, by capitals or in a list. */
function standsOut({ tokens, sentence, words }: Passage, found: TermSpan, isBrand: boolean): boolean {
  const { flags } = tokens;
  const token = words.tokens[found.first];
  const before = token > sentence.firstToken ? flags[token - 1] : 0;
  const after = token < sentence.lastToken ? flags[token + 1] : 0;
  if (!((before | after) & (WORD | NUMBER)) && LISTS.has(sentence.section)) {
    if (!(words.traits[found.last] & ROLE.boundary) && (flags[token] & SPACED || flags[token] & CAPITALISED))
      return true;
  }
  if (flags[token] & UPPER_CASE) return !((before | after) & UPPER_CASE);
  return isBrand && (flags[token] & CAPITALISED) !== 0 && token > sentence.bodyToken && !(before & CAPITALISED);
}

/** The score of the everyday sense: more than a default, and less than a section or a cue beside the word. */
const EVERYDAY_SENSE = WEIGHT.spelling + 0.25;

/** A curated term such as "fall" means what the everyday word does. An abbreviation, brand or release's term may not. */
function mayBeEverydayWord({ ordinary, form }: Reading): boolean {
  return ordinary && (!(form & FORM.curated) || (form & (FORM.abbreviation | FORM.brand)) !== 0);
}

/** The names of the rules that hold for a whole kind of term. */
function kindsOf(reading: Reading, hasOwnRules: boolean): string[] {
  const { concepts, form } = reading;
  const groups = new Set(concepts.map((concept) => concept.group));
  const kinds = groups.has("drug") && form & FORM.curated ? ["<drug>"] : [];
  if (groups.has("drug") && groups.has("lab")) kinds.push("<lab or drug>");
  else if (!hasOwnRules && (mayBeEverydayWord(reading) || (groups.size > 1 && !isOneTreatment(concepts, form))))
    kinds.push("<any>");
  return kinds;
}

function isOneTreatment(senses: readonly Concept[], form: number): boolean {
  const groups = senses.map(({ group }) => group).sort();
  return groups.join() === "drug,procedure" && (form & FORM.curated) !== 0;
}

/** `entryOf` gives a form's first entry in the lexicon. The result makes the chooser for one reading of a term. */
export function createSenseChoosers(ontology: Ontology, entryOf: (form: string) => number) {
  const rulesByForm = readSenseRules();
  const rulesByEntry = new Map<number, SenseRule[]>();
  for (const [form, rules] of rulesByForm) {
    const entry = entryOf(form);
    rulesByEntry.set(entry, [...new Set([...(rulesByEntry.get(entry) ?? []), ...rules])]);
  }
  const scorers = new Map<readonly SenseRule[], ReturnType<typeof createRuleScorer>>();

  return (reading: Reading): Disambiguate => {
    const { concepts, form } = reading;
    const curated = (form & FORM.curated) !== 0;
    const ownRules = rulesByEntry.get(reading.entry);
    const ruleSets = kindsOf(reading, ownRules !== undefined).map((kind) => rulesByForm.get(kind) ?? []);
    if (ownRules) ruleSets.push(ownRules);
    const mustStandOut = mayBeEverydayWord(reading);
    const meaningOf = (senses: readonly Concept[], isContested = false): Meaning => {
      const isSure = !isContested && (senses.length === 1 || isOneTreatment(senses, form));
      return {
        concept: isSure ? senses[0] : null,
        candidates: isSure ? undefined : senses,
        also: isSure ? senses[1] : undefined,
        curated,
        derived: (form & FORM.derived) !== 0,
      };
    };
    const plain = meaningOf(concepts);
    if (ruleSets.length === 0) return () => plain;

    // Index 0 stands for every sense that is no concept, such as "room air".
    const senses: (Concept | undefined)[] = [undefined, ...concepts];
    const placesOf = ({ sense }: SenseRule): number[] => {
      if (sense.startsWith("(")) return [0];
      if (sense.startsWith("<")) return concepts.flatMap(({ group }, at) => (sense === `<${group}>` ? at + 1 : []));
      const concept = ontology.conceptById(starterId(sense));
      if (concept && !senses.includes(concept)) senses.push(concept);
      return concept ? [senses.indexOf(concept)] : [];
    };
    const places = ruleSets.map((rules) => rules.map(placesOf));
    const scoredSets = ruleSets.map((rules, set) => {
      const score = scorers.get(rules) ?? createRuleScorer(rules);
      scorers.set(rules, score);
      const rulesBySense = senses.map((_, place) =>
        [...rules.keys()].filter((rule) => places[set][rule].includes(place)),
      );
      return { score, rulesBySense };
    });
    // With no cue the concept wins, unless the term's own rules set it against a sense that is no concept.
    const rivals = ownRules?.filter(({ sense }) => sense.startsWith("(")) ?? [];
    const onlyExcept = rivals.length === ownRules?.length && rivals.every((rule) => rule.default.length === 0);
    const isUncontested = rivals.length === 0 || onlyExcept;
    const alone = senses.map((sense) => sense && meaningOf([sense]));
    const totals = new Float64Array(senses.length);

    return (passage, found, previous) => {
      totals[0] = isUncontested ? -WEIGHT.default : 0;
      if (mustStandOut && !standsOut(passage, found, !(form & FORM.abbreviation))) totals[0] = EVERYDAY_SENSE;
      for (let place = 1; place < totals.length; place++) totals[place] = 0;
      const { tokens, sentence, words, row } = passage;
      const groupBefore = previous?.last === found.first - 1 ? (previous.meaning.concept?.group ?? "") : undefined;
      for (const { score, rulesBySense } of scoredSets) {
        const scores = score(tokens, sentence, words.tokens[found.first], words.tokens[found.last], groupBefore, row);
        for (let place = 0; place < totals.length; place++) {
          let best = 0;
          for (const rule of rulesBySense[place]) best = Math.max(best, scores[rule]);
          totals[place] += best;
        }
      }
      let winner = 0;
      let isTied = false;
      for (let place = 1; place < totals.length; place++) {
        if (totals[place] < totals[winner]) continue;
        isTied = totals[place] === totals[winner];
        if (!isTied) winner = place;
      }
      if (!isTied) return alone[winner];
      const tied = senses.flatMap((sense, place) => (sense && totals[place] === totals[winner] ? sense : []));
      return meaningOf(tied, winner === 0);
    };
  };
}

/** Gives an undecided term the one of its senses that the note names elsewhere: "MS" beside "multiple sclerosis". */
export function settleByNote(mentions: readonly Mention[]): void {
  let named: Set<Mention["concept"]> | undefined;
  for (const mention of mentions) {
    // That potassium is prescribed in one place says nothing of whether it is measured in another.
    if (!mention.candidates || mention.candidates.some(({ group }) => group === "drug")) continue;
    named ??= new Set(mentions.map(({ concept }) => concept));
    const senses = mention.candidates.filter((candidate) => named?.has(candidate));
    if (senses.length !== 1) continue;
    mention.concept = senses[0];
    mention.candidates = undefined;
  }
}
