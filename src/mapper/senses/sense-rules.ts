import { loadWordLists, phrasesOf, readRules } from "../../text/load-phrase-table.js";
import { CLOSE_BRACKET, HYPHEN, PERIOD, SLASH } from "../../text/marks.js";
import { PhraseTable, wordSet } from "../../text/phrase-table.js";
import { readNumber } from "../../text/read-number.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, LINE_START, NUMBER, type Tokens, tokenText } from "../../text/tokenize.js";
import type { NameContext } from "../matching/match.js";

const PLACES = ["before", "after", "near"] as const;

type Place = (typeof PLACES)[number];

/** A row of ontology/rules/senses.tsv, which explains the columns. */
export interface SenseRule extends Record<Place | "sections" | "default", string[]> {
  sense: string;
}

export const SENSE_WORDS = loadWordLists("sense-cues.tsv");

const withLists = (cues: string[]): string[] =>
  cues.flatMap((cue) => (/^@./.test(cue) ? withLists(SENSE_WORDS.phrases(cue)) : cue));
const expand = (cell: string) => withLists(phrasesOf(cell));

/** The rules of each form, with the named lists of sense-cues.tsv written out. */
export function readSenseRules(table = "senses.tsv"): Map<string, SenseRule[]> {
  const rules = new Map<string, SenseRule[]>();
  for (const row of readRules<"forms" | keyof SenseRule>(table)) {
    const rule = {
      sense: row.sense,
      default: phrasesOf(row.default),
      before: expand(row.before),
      after: expand(row.after),
      near: expand(row.near),
      sections: expand(row.sections),
    };
    for (const form of phrasesOf(row.forms)) rules.set(form, [...(rules.get(form) ?? []), rule]);
  }
  return rules;
}

/** What each kind of evidence is worth. A nearby cue is worth a little less for each token between. */
export const WEIGHT = { strong: 5.5, after: 5, before: 4, near: 2.5, section: 2, spelling: 1.5, default: 1 };

const WINDOW = 10;
const LONGEST_CUE = 3;
const LEADS_IN = SENSE_WORDS.set("before term");
const LEADS_ON = SENSE_WORDS.set("after term");
const DOSE_UNITS = SENSE_WORDS.set("dose");
const VOLUMES = SENSE_WORDS.set("volume");
const PERCENT = hashOf("%");
const PER = wordSet("/ per");
const SPANS_OF_TIME = SENSE_WORDS.set("time");

/** What a number starting at `token` is: the `<dose>` of "20 mEq", the `<value>` of "4.2 mEq/L", or neither. */
function amountAt(tokens: Tokens, token: number): string | undefined {
  const { hashes, flags } = tokens;
  const number = readNumber(tokens, token);
  if (!number) return undefined;
  let unit = number.lastToken + 1;
  if ((hashes[unit] === HYPHEN || hashes[unit] === SLASH) && flags[unit + 1] & NUMBER) unit += 2;
  // The next item of a numbered list.
  if (flags[token] & LINE_START && (hashes[unit] === PERIOD || hashes[unit] === CLOSE_BRACKET)) return undefined;
  if (SPANS_OF_TIME.has(hashes[unit])) return undefined;
  const isConcentration = hashes[unit + 1] === PERCENT || (PER.has(hashes[unit + 1]) && VOLUMES.has(hashes[unit + 2]));
  if (DOSE_UNITS.has(hashes[unit]) && !isConcentration) return "<dose>";
  return flags[token] & NUMBER || number.lastToken > token ? "<value>" : undefined;
}

/** What stands just before a term on its line: a mention's `<group>`, a `<number>`, or neither. */
function signBefore(
  { flags, hashes }: Tokens,
  sentence: Sentence,
  token: number,
  groupBefore: string | undefined,
): string {
  if (token === sentence.firstToken || flags[token] & LINE_START || hashes[token - 1] === SLASH) return "";
  if (groupBefore !== undefined) return `<${groupBefore}>`;
  return flags[token - 1] & NUMBER ? "<number>" : "";
}

const isSign = (cue: string) => /^<.+>$/.test(cue);

/** Makes a function that gives each rule its score for the term at some tokens. The next call overwrites the result. */
export function createRuleScorer(rules: readonly SenseRule[]) {
  const cues = new PhraseTable<{ place: Place; slot: number }>();
  const tests = rules.map((rule, index) => {
    for (const [offset, place] of PLACES.entries()) {
      for (const cue of rule[place]) if (!isSign(cue)) cues.add(cue, { place, slot: index * PLACES.length + offset });
    }
    const prior = rule.default.includes("strong") ? WEIGHT.strong : rule.default.includes("yes") ? WEIGHT.default : 0;
    const spellings = rule.default.filter((entry) => entry !== "strong" && entry !== "yes");
    const [before, after] = [rule.before.filter(isSign), rule.after.filter(isSign)];
    return { prior, spellings, before, after, sections: rule.sections };
  });
  const reach = rules.some((rule) => rule.near.length > 0) ? WINDOW : 0;
  const looksBack = rules.some((rule) => rule.before.length > 0);
  const readsAmounts = tests.some(({ after }) => after.length > 0);
  const scores = new Float64Array(rules.length);
  const cueScores = new Float64Array(rules.length * PLACES.length);

  return (
    tokens: Tokens,
    sentence: Sentence,
    first: number,
    last: number,
    groupBefore?: string,
    row?: NameContext,
  ): Float64Array => {
    const { hashes } = tokens;
    let before = first - 1;
    while (looksBack && before > sentence.firstToken && before > first - 3 && LEADS_IN.has(hashes[before])) before--;
    let after = last + 1;
    while (after < sentence.lastToken && after < last + 5 && LEADS_ON.has(hashes[after])) after++;

    const start = Math.max(sentence.firstToken, Math.min(first - reach, looksBack ? before - LONGEST_CUE : first));
    const end = Math.min(sentence.lastToken, Math.max(last + reach, after));
    for (let token = start; token <= end; token++) {
      if (token === first) token = last + 1;
      const phrase = cues.longestAt(tokens, token, token < first ? first : sentence.lastToken + 1);
      if (!phrase) continue;
      const distance = token < first ? first - phrase.lastToken : token - last;
      for (const { place, slot } of phrase.values) {
        if (place === "near") cueScores[slot] = Math.max(cueScores[slot], WEIGHT.near - distance / WINDOW);
        else if (place === "before" && token < first && phrase.lastToken >= before) cueScores[slot] = WEIGHT.before;
        else if (place === "after" && token > last && token <= after) cueScores[slot] = WEIGHT.after;
      }
    }

    // A row's kind and value count as cues on each side of its name, as in "medications: lithium" and "EGFR positive".
    for (let index = 0; row && index < rules.length; index++) {
      const [rule, slot] = [rules[index], index * PLACES.length];
      const ends = after > sentence.lastToken || (after === sentence.lastToken && LEADS_ON.has(hashes[after]));
      if (first === 0 && rule.before.includes(sentence.section)) cueScores[slot] = WEIGHT.before;
      if (ends && rule.after.includes(row.valueCue ?? "")) cueScores[slot + 1] = WEIGHT.after;
      if (rule.near.includes(sentence.section)) cueScores[slot + 2] ||= WEIGHT.near - 2 / WINDOW;
    }

    const amount = readsAmounts && after <= sentence.lastToken ? amountAt(tokens, after) : undefined;
    for (let index = 0, slot = 0; index < tests.length; index++, slot += PLACES.length) {
      const test = tests[index];
      const isBefore = test.before.length > 0 && test.before.includes(signBefore(tokens, sentence, first, groupBefore));
      const isAfter = amount !== undefined && test.after.includes(amount);
      const isSpelled = test.spellings.length > 0 && test.spellings.includes(tokenText(tokens, first, last));
      scores[index] =
        (isBefore ? WEIGHT.before : cueScores[slot]) +
        (isAfter ? WEIGHT.after : cueScores[slot + 1]) +
        cueScores[slot + 2] +
        (test.sections.length > 0 && test.sections.includes(sentence.section) ? WEIGHT.section : 0) +
        (isSpelled ? WEIGHT.spelling : test.prior);
      cueScores[slot] = cueScores[slot + 1] = cueScores[slot + 2] = 0;
    }
    return scores;
  };
}
