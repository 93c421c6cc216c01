import { type Concept, starterId } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { packagePath } from "../../platform/package-path.js";
import { readDataTable, splitCell } from "../../platform/tables/read-data-table.js";
import { copyMention, type Mention, type TestResult } from "../mention.js";

/** For the terms that also stand for tests: "triple-negative breast cancer", the "HIV" of "HIV negative". */
export function createImplier(ontology: Ontology) {
  const named = (name: string) => ontology.conceptById(starterId(name)) ?? [];
  const implications = new Map<Concept | null, { tests: Concept[]; result: TestResult | "" }>();
  for (const row of readDataTable<"concept" | "tests" | "result">(packagePath("ontology/rules/implied-results.tsv"))) {
    const implication = { tests: splitCell(row.tests).flatMap(named), result: row.result as TestResult | "" };
    for (const concept of [row.concept].flatMap(named)) implications.set(concept, implication);
  }

  return {
    impliesTests: ({ concept }: Mention) => implications.has(concept),

    impliedTests(term: Mention): Mention[] {
      const { tests = [], result } = implications.get(term.concept) ?? {};
      if (result && term.negated) return [];
      const { start, end } = term;
      return tests.map((concept) =>
        copyMention(term, { concept, nested: true, measurements: result ? [{ start, end, result }] : undefined }),
      );
    },
  };
}
