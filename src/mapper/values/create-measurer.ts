import { type Concept, starterId } from "../../ontology/concept.js";
import { type Lab, labOf } from "../../ontology/labs.js";
import type { Ontology } from "../../ontology/ontology.js";
import { wholeLine } from "../../text/sentence.js";
import { type Tokens, tokenize } from "../../text/tokenize.js";
import { byPosition, copyMention, createMention, type Measurement, type Mention } from "../mention.js";
import { findUnnamed, UNNAMED } from "./find-unnamed.js";
import { isAnothers } from "./is-anothers.js";
import { JOINS } from "./read-group.js";
import { readImplications } from "./read-implications.js";
import { readOutcomes } from "./read-outcomes.js";
import { readReference } from "./read-remarks.js";
import { readResults } from "./read-results.js";
import { readRowsUnder } from "./read-table.js";
import { endOf, placeIn, type ResultLine } from "./result-place.js";

/** Tests whose one name heads two values. */
const PAIRS = {
  "blood pressure": ["systolic blood pressure", "diastolic blood pressure"],
  "hemoglobin and hematocrit": ["hemoglobin", "hematocrit"],
};

/** As in "Na/K/Cl/CO2/BUN/Cr/glucose 138/4.1/101/24/18/1.0/96". */
const MOST_JOINED = 10;

/** Whether two tests are named as a pair: "BUN/Cr", "BUN and creatinine". */
function areJoined({ hashes }: Tokens, lastOfOne: number, firstOfNext: number): boolean {
  const between = hashes.subarray(lastOfOne + 1, firstOfNext);
  return between.length > 0 && between.length <= 2 && between.every((hash) => JOINS.has(hash));
}

function lineOfField(text: string): ResultLine {
  const tokens = tokenize(text);
  return { tokens, sentence: wholeLine(text, tokens), dates: [], columns: [] };
}

/** Takes back what the words of a test's result seemed to say of the test. */
function settleContext(test: Mention): void {
  const [first] = test.measurements ?? [];
  if (!first) return;
  // The "12/30" of "MMSE 12/30" was no date.
  if (test.date && test.date.end === first.end && !first.date) [test.date, test.historical] = [undefined, false];
  // A list of denials has ended where a test is given its value, and "platelets: nil" denies nothing.
  if (test.negated && first.low === first.high && (first.low !== undefined || !first.flag)) {
    test.negated = false;
    test.cues = test.cues?.filter(({ attribute }) => attribute !== "negated");
  }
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

  const unnamed = UNNAMED.map(({ test, beside, read }) => ({
    concept: conceptNamed(test),
    beside: conceptsNamed(beside),
    read,
  }));

  const { impliesTests, testsOf, impliedTests, impliedDenials } = readImplications(ontology);

  /** Only what is normally absent is called positive or negative. "Negative glucose" is of the urine. */
  function mayBePositive({ concept }: Mention): boolean {
    const lab = concept && labOf(concept);
    return lab ? lab.normal?.low === 0 : !partsOf.has(concept ?? undefined);
  }

  function addOutcomes({ tokens, sentence }: ResultLine, tests: readonly Mention[]): void {
    for (const [test, outcome] of readOutcomes(tokens, sentence, tests)) {
      if (!mayBePositive(test)) continue;
      const last = test.measurements?.at(-1);
      const whole = last && { start: Math.min(last.start, outcome.start), end: Math.max(last.end, outcome.end) };
      if (last) Object.assign(last, outcome, whole);
      else test.measurements = [outcome];
    }
  }

  /** The tests that a sentence gives by their form alone, beside others of their kind. */
  function unnamedTests(line: ResultLine, tests: readonly Mention[]): Mention[] {
    return unnamed.flatMap(({ concept, beside, read }) => {
      const other = tests.find((test) => beside.includes(test.concept as Concept));
      if (!concept || !other || tests.some((test) => test.concept === concept && test.measurements)) return [];
      const stated = findUnnamed(line, concept, read);
      return stated ? copyMention(other, { ...stated, concept, nested: true }) : [];
    });
  }

  const mayHaveResult = (mention: Mention) => mention.concept?.group === "lab" || impliesTests(mention);

  function measure(line: ResultLine, mentions: readonly Mention[]): Mention[] {
    const { tokens } = line;
    const implied = mentions.filter(impliesTests).flatMap(impliedTests);
    const named = mentions.filter(
      ({ concept, nested }, position) => concept?.group === "lab" && !(nested && isInsideTest(mentions, position)),
    );
    // "Elevated temperature" names its test as well as implying it.
    const isNamed = ({ firstToken, lastToken }: Mention) =>
      named.some((test) => test.firstToken <= lastToken && test.lastToken >= firstToken);
    // "Afebrile" takes no value, and ends no remark on the temperature before it.
    const isIdle = (test: Mention) => isNamed(test) || test.cues?.[0]?.start === test.start;
    const unread = implied.filter((test) => !test.measurements && !(labOf(test.concept as Concept) && isIdle(test)));
    const tests = unread.length > 0 ? named.concat(unread).sort(byPosition) : named;
    const added: Mention[] = [];
    const partsIn = (test: Mention) => partsOf.get(test.concept ?? undefined);
    const isAlone = named.every(({ concept }) => concept === named[0].concept);

    /** Reads the results of `labs`, whose names run from `name` to the test at `last`. */
    function readAll(name: Mention, last: number, labs: Lab[]) {
      const limit = tests[last + 1]?.firstToken ?? endOf(line);
      const isImplied = unread.includes(name);
      const group = labs.length > 1 ? labs : undefined;
      const whole = tests[last] === name ? name : copyMention(name, { lastToken: tests[last].lastToken });
      return labs.map((lab) => readResults(placeIn(line, limit, lab, group, isAlone && !isImplied, isImplied), whole));
    }

    function give(test: Mention, results: Measurement[][]): void {
      const parts = partsIn(test);
      if (results.every(({ length }) => length === 0)) return;
      if (!parts) test.measurements = results[0];
      for (const [position, concept] of (parts ?? []).entries())
        if (results[position].length > 0)
          added.push(copyMention(test, { concept, nested: true, measurements: results[position] }));
    }

    const labsIn = (test: Mention) => labsOf(partsIn(test) ?? [test.concept]);
    const table = readRowsUnder(line, named, labsIn);
    for (const [test, results] of table) if (!isAnothers(line, test, test.concept as Concept)) give(test, results);
    for (let index = 0; index < tests.length; index++) {
      const test = tests[index];
      if (table.has(test) || labsIn(test).length === 0 || isAnothers(line, test, test.concept as Concept)) continue;
      let last = index;
      while (
        last + 1 < Math.min(tests.length, index + MOST_JOINED) &&
        !partsIn(tests[last + 1]) &&
        areJoined(tokens, tests[last].lastToken, tests[last + 1].firstToken)
      )
        last++;
      if (last > index && !partsIn(test)) {
        const joined = tests.slice(index, last + 1);
        const labs = labsOf(joined.map((mention) => mention.concept));
        const results = new Set(labs).size === joined.length ? readAll(test, last, labs) : [];
        if (results.length > 0 && results.every(({ length }) => length > 0)) {
          for (const [position, mention] of joined.entries()) mention.measurements = results[position];
          index = last;
          continue;
        }
      }
      give(test, readAll(test, index, labsIn(test)));
      if (!unread.includes(test)) settleContext(test);
    }
    if (tests.some(mayBePositive)) addOutcomes(line, tests);
    added.push(...unnamedTests(line, tests));
    // A table's row may be of any age, so it stays a result and no more.
    if (line.note) added.push(...named.flatMap(impliedDenials));
    for (const test of implied) if (test.measurements) added.push(test);
    return added;
  }

  /** Reads a row's value as the result of `test`. Gives its mention, with any parts, or nothing if it is no result. */
  function measureFields(
    test: Concept,
    { value, unit, range }: { value: string; unit?: string; range?: string },
  ): Mention[] {
    const lab = labOf(test);
    const rangeLine = range ? lineOfField(range) : undefined;
    const reference = lab && rangeLine && readReference(placeIn(rangeLine, endOf(rangeLine), lab), -1, true);
    const place = lineOfField(value);
    // The name is in another field, so it covers none of these tokens.
    const mention = { ...createMention(place.tokens, 0, -1, 0, test), start: 0, end: 0 };
    const parts = measure({ ...place, unit, reference }, [mention]);
    return mention.measurements || parts.length > 0 ? [mention, ...parts] : [];
  }

  return { mayHaveResult, measure, measureFields, testsOf };
}
