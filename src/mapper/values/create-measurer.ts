import { type Concept, starterId } from "../../ontology/concept.js";
import { allLabs, type Lab, labOf } from "../../ontology/labs.js";
import type { Ontology } from "../../ontology/ontology.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { readRules } from "../../text/load-phrase-table.js";
import { COLON, COMMA, SEMICOLON, SLASH } from "../../text/marks.js";
import { applyComparator } from "../../text/read-quantity.js";
import { type Sentence, wholeLine } from "../../text/sentence.js";
import { hashOf, NUMBER, type Tokens, tokenize } from "../../text/tokenize.js";
import { byPosition, copyMention, createMention, type Measurement, type Mention, type TestResult } from "../mention.js";
import { dateOfEvent } from "./find-dates.js";
import { readOutcomes } from "./read-outcomes.js";
import { type ResultPlace, readReference, readResults } from "./read-results.js";
import { readLength, readValue, type WrittenValue } from "./read-value.js";
import { toMeasurement } from "./to-measurement.js";
import { anyOf, GOALS, LINKS, OTHER_SPECIMENS, valueWords } from "./value-words.js";

const BLOOD_SPECIMENS = valueWords("blood specimen");
const NAMES_SPECIMEN = new RegExp(anyOf("named specimen"), "i");
const JOINS = valueWords("pair join");
const TALL = hashOf("tall");
const MOST_LINKS = 6;

/** Tests whose one name heads two values. */
const PAIRS = {
  "blood pressure": ["systolic blood pressure", "diastolic blood pressure"],
  "hemoglobin and hematocrit": ["hemoglobin", "hematocrit"],
};

/** Whether two tests are named as a pair: "BUN/Cr", "BUN and creatinine". */
function areJoined({ hashes }: Tokens, lastOfOne: number, firstOfNext: number): boolean {
  const between = hashes.subarray(lastOfOne + 1, firstOfNext);
  return between.length > 0 && between.length <= 2 && between.every((hash) => JOINS.has(hash));
}

const isBloodPressure = (labs: readonly Lab[]) =>
  PAIRS["blood pressure"].every((name, position) => allLabs().get(starterId(name)) === labs[position]);

/** One value for each of the tests that are named from `firstToken` to `lastToken`: "BUN/Cr 32/1.9", "BP 132/74". */
function readPairedResults(
  { tokens, sentence, limit, dates }: ResultPlace,
  names: { firstToken: number; lastToken: number },
  labs: readonly Lab[],
): Measurement[] | undefined {
  const { hashes, flags, starts, ends } = tokens;
  let goal = GOALS.has(hashes[names.firstToken - 1]);
  let at = names.lastToken + 1;
  for (; at < limit && at <= names.lastToken + MOST_LINKS && !readValue(tokens, at, limit); at++) {
    goal ||= GOALS.has(hashes[at]);
    if (!LINKS.has(hashes[at]) && !GOALS.has(hashes[at])) return undefined;
  }
  const values: WrittenValue[] = [];
  while (values.length < labs.length) {
    const value = readValue(tokens, at, hashes[at + 1] === SLASH || JOINS.has(hashes[at + 1]) ? at + 1 : limit);
    if (!value) return undefined;
    values.push(value);
    at = value.lastToken + 1;
    if (values.length < labs.length && !JOINS.has(hashes[at])) return undefined;
    while (at < limit && JOINS.has(hashes[at]) && !(flags[at] & NUMBER)) at++;
  }
  // "Above 140/90" and "140/90 or higher" bound both numbers. In "140/>90" and "BUN/Cr >100/1.5" a bound is one test's.
  const slash = values[0].lastToken + 1;
  const isShared = isBloodPressure(labs) && hashes[slash] === SLASH && flags[slash + 1] & NUMBER;
  const shared = isShared ? values.find(({ comparator }) => comparator)?.comparator : undefined;
  const results: Measurement[] = [];
  for (const [position, written] of values.entries()) {
    const value = shared && !written.comparator ? applyComparator(written, shared) : written;
    const span = { start: starts[names.firstToken], end: ends[value.lastToken] };
    const result = toMeasurement(labs[position], value, span);
    if (!result) return undefined;
    result.goal = goal || undefined;
    result.date = dateOfEvent(tokens, sentence, { firstToken: names.firstToken, lastToken: value.lastToken }, dates);
    results.push(result);
  }
  return results;
}

/** A height that is given no name: "is 5 feet 8 inches and weighs 231 pounds". */
function findHeight(tokens: Tokens, { firstToken, lastToken }: Sentence, height: Concept) {
  const lab = labOf(height);
  for (let at = firstToken; lab && at < lastToken; at++) {
    const value = readLength(tokens, at);
    // Feet alone may be a distance walked.
    if (!value || (value.lastToken < at + 2 && tokens.hashes[at + 2] !== TALL)) continue;
    const span = { start: tokens.starts[at], end: tokens.ends[value.lastToken] };
    const measurement = toMeasurement(lab, value, span);
    return measurement && { ...span, firstToken: at, lastToken: value.lastToken, measurements: [measurement] };
  }
  return undefined;
}

type Row = Omit<ResultPlace, "limit">;

function placeOfField(text: string): ResultPlace {
  const tokens = tokenize(text);
  return { tokens, sentence: wholeLine(text, tokens), limit: tokens.count, dates: [], columns: [] };
}

const URINE_INITIAL = hashOf("u");

/** Whether the sentence has turned to another specimen: "24 h urine: calcium 142, creatinine 1.7". */
function isOfOtherSpecimen(tokens: Tokens, sentence: Sentence, mention: Mention, concept: Concept): boolean {
  const { hashes } = tokens;
  if (hashes.subarray(mention.firstToken, mention.lastToken + 1).some((hash) => BLOOD_SPECIMENS.has(hash)))
    return false;
  for (let at = mention.firstToken - 1; at >= sentence.firstToken; at--) {
    if (BLOOD_SPECIMENS.has(hashes[at]) || hashes[at] === SEMICOLON) return false;
    const isInitial = hashes[at] === URINE_INITIAL && at === sentence.firstToken;
    if (!OTHER_SPECIMENS.has(hashes[at]) && !isInitial) continue;
    const heads = at >= mention.firstToken - 2 ? hashes[at + 1] !== COMMA : hashes[at + 1] === COLON;
    return heads && !NAMES_SPECIMEN.test(concept.name);
  }
  return false;
}

/** A test inside a finding ("elevated creatinine") still has its result; one inside another test's name does not. */
function isInsideTest(mentions: readonly Mention[], position: number): boolean {
  return mentions.findLast(({ nested }, at) => at < position && !nested)?.concept?.group === "lab";
}

/**
 * Gives the tests named in one sentence their results. Returns the mentions that this adds: the two halves of a
 * blood pressure, nested in its name, and the receptors of "triple-negative breast cancer".
 */
export function createMeasurer(ontology: Ontology) {
  const conceptNamed = (name: string) => ontology.conceptById(starterId(name));
  const conceptsNamed = (names: string[]) => names.flatMap((name) => conceptNamed(name) ?? []);
  const partsOf = new Map(Object.entries(PAIRS).map(([pair, parts]) => [conceptNamed(pair), conceptsNamed(parts)]));
  const labsOf = (concepts: readonly (Concept | null)[]): Lab[] =>
    concepts.flatMap((concept) => (concept && labOf(concept)) ?? []);

  const [height, weight] = ["body height", "body weight"].map(conceptNamed);

  /** The terms that also stand for tests: "triple-negative breast cancer", the "HIV" of "HIV negative". */
  const implications = new Map<Concept | null | undefined, { tests: Concept[]; result?: TestResult }>();
  for (const { concept, tests, result } of readRules("implied-results.tsv")) {
    const implication = { tests: conceptsNamed(splitCell(tests)), result: (result as TestResult) || undefined };
    implications.set(conceptNamed(concept), implication);
  }

  /** The tests that a term names only where a result goes with it. */
  function testsOf(concept: Concept): Concept[] {
    const { tests = [], result } = implications.get(concept) ?? {};
    return result ? [] : tests;
  }

  function impliedTests(term: Mention): Mention[] {
    const { tests = [], result } = implications.get(term.concept) ?? {};
    const measured = () => result && [{ start: term.start, end: term.end, result }];
    if (result && term.negated) return [];
    return tests.map((concept) => copyMention(term, { concept, nested: true, measurements: measured() }));
  }

  /** Only what is normally absent is called positive or negative. "Negative glucose" is of the urine. */
  function mayBePositive({ concept }: Mention): boolean {
    const lab = concept && labOf(concept);
    return lab ? lab.normal?.low === 0 : !partsOf.has(concept ?? undefined);
  }

  function addOutcomes({ tokens, sentence }: Row, tests: readonly Mention[]): void {
    for (const [test, outcome] of readOutcomes(tokens, sentence, tests)) {
      if (!mayBePositive(test)) continue;
      const last = test.measurements?.at(-1);
      const whole = last && { start: Math.min(last.start, outcome.start), end: Math.max(last.end, outcome.end) };
      if (last) Object.assign(last, outcome, whole);
      else test.measurements = [outcome];
    }
  }

  function unnamedHeight({ tokens, sentence }: Row, tests: readonly Mention[]): Mention | undefined {
    const sized = tests.find(({ concept }) => concept === height || concept === weight);
    if (!height || !sized || tests.some(({ concept, measurements }) => concept === height && measurements))
      return undefined;
    const stated = findHeight(tokens, sentence, height);
    return stated && copyMention(sized, { ...stated, concept: height, nested: true });
  }

  const mayHaveResult = ({ concept }: Mention) => concept?.group === "lab" || implications.has(concept);

  function measure(row: Row, mentions: readonly Mention[]): Mention[] {
    const { tokens, sentence } = row;
    const implied = mentions.filter(({ concept }) => implications.has(concept)).flatMap(impliedTests);
    const named = mentions.filter(
      ({ concept, nested }, position) => concept?.group === "lab" && !(nested && isInsideTest(mentions, position)),
    );
    const unread = implied.filter(({ measurements }) => !measurements);
    const tests = unread.length > 0 ? named.concat(unread).sort(byPosition) : named;
    const placeAfter = (index: number) => ({ ...row, limit: tests[index + 1]?.firstToken ?? sentence.lastToken + 1 });
    const added: Mention[] = [];
    for (let index = 0; index < tests.length; index++) {
      const test = tests[index];
      const concept = test.concept as Concept;
      if (isOfOtherSpecimen(tokens, sentence, test, concept)) continue;
      const parts = partsOf.get(concept);
      if (parts) {
        for (const [position, result] of (readPairedResults(placeAfter(index), test, labsOf(parts)) ?? []).entries()) {
          added.push(copyMention(test, { concept: parts[position], nested: true, measurements: [result] }));
        }
        continue;
      }
      let last = index;
      while (last + 1 < tests.length && areJoined(tokens, tests[last].lastToken, tests[last + 1].firstToken)) last++;
      if (last > index) {
        const joined = tests.slice(index, last + 1);
        const labs = labsOf(joined.map((mention) => mention.concept));
        const names = { firstToken: test.firstToken, lastToken: tests[last].lastToken };
        const results = labs.length === joined.length ? readPairedResults(placeAfter(last), names, labs) : undefined;
        if (results) {
          for (const [position, mention] of joined.entries()) mention.measurements = [results[position]];
          index = last;
          continue;
        }
      }
      const lab = labOf(concept);
      const results = lab ? readResults(placeAfter(index), test, lab) : [];
      if (results.length === 0) continue;
      test.measurements = results;
      // The "12/30" of "MMSE 12/30" was no date.
      if (test.date && test.date.end === results[0].end && !results[0].date)
        [test.date, test.historical] = [undefined, false];
      // A list of denials has ended where a test is given its value.
      if (test.negated && results[0].low !== undefined && results[0].low === results[0].high) {
        test.negated = false;
        test.cues = test.cues?.filter(({ attribute }) => attribute !== "negated");
      }
    }
    if (tests.some(mayBePositive)) addOutcomes(row, tests);
    const tall = unnamedHeight(row, tests);
    if (tall) added.push(tall);
    for (const test of implied) if (test.measurements) added.push(test);
    return added;
  }

  /** Reads a row's value as the result of `test`. Gives its mention, with any parts, or nothing if it is no result. */
  function measureFields(
    test: Concept,
    { value, unit, range }: { value: string; unit?: string; range?: string },
  ): Mention[] {
    const lab = labOf(test);
    const reference = lab && range ? readReference(placeOfField(range), -1, lab, true) : undefined;
    const place = placeOfField(value);
    // The name is in another field, so it covers none of these tokens.
    const mention = { ...createMention(place.tokens, 0, -1, 0, test), start: 0, end: 0 };
    const parts = measure({ ...place, unit, reference }, [mention]);
    return mention.measurements || parts.length > 0 ? [mention, ...parts] : [];
  }

  return { mayHaveResult, measure, measureFields, testsOf };
}
