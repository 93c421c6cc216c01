// The terms that also stand for tests: "triple-negative breast cancer", "febrile to 39", the "HIV" of "HIV negative".

import { type Concept, starterId } from "../../ontology/concept.js";
import { labOf } from "../../ontology/labs.js";
import type { Ontology } from "../../ontology/ontology.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { readRules } from "../../text/load-phrase-table.js";
import { copyMention, type Mention, type TestResult } from "../mention.js";

export function readImplications(ontology: Ontology) {
  const conceptNamed = (name: string) => ontology.conceptById(starterId(name));
  const implications = new Map<Concept | null, { tests: Concept[]; result?: TestResult }>();
  for (const row of readRules("implied-results.tsv")) {
    const concept = conceptNamed(row.concept);
    const tests = splitCell(row.tests).flatMap((name) => conceptNamed(name) ?? []);
    if (concept) implications.set(concept, { tests, result: (row.result as TestResult) || undefined });
  }

  /** The tests that a term names only where a result in words goes with it. */
  function testsOf(concept: Concept | null): Concept[] {
    const { tests = [], result } = implications.get(concept) ?? {};
    return result ? [] : tests.filter((test) => !labOf(test));
  }

  const testedFor = new Map<Concept | null, Concept | null>(
    [...implications.keys()].flatMap((concept) => testsOf(concept).map((test) => [test, concept] as const)),
  );

  function impliedTests(term: Mention): Mention[] {
    const { tests = [], result } = implications.get(term.concept) ?? {};
    const measured = () => result && [{ start: term.start, end: term.end, result }];
    if (result && term.negated) return [];
    return tests.map((concept) => copyMention(term, { concept, nested: true, measurements: measured() }));
  }

  /** "HIV test negative" denies the infection, as "HIV negative" does. An old test says nothing of today. */
  function impliedDenials(test: Mention): Mention[] {
    const concept = testedFor.get(test.concept);
    const outcome = test.measurements?.at(-1);
    if (!concept || outcome?.result !== "negative" || test.historical) return [];
    const [start, end] = outcome.end > test.end ? [test.end, outcome.end] : [outcome.start, test.start];
    const cues = test.negated ? test.cues : [...(test.cues ?? []), { start, end, attribute: "negated" as const }];
    return [copyMention(test, { concept, negated: true, cues, measurements: undefined })];
  }

  return { impliesTests: ({ concept }: Mention) => implications.has(concept), testsOf, impliedTests, impliedDenials };
}
