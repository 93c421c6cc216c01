import type { Concept } from "../../../../ontology/concept.js";
import { createKindTest } from "../../../../ontology/hierarchy.js";
import type { Ontology } from "../../../../ontology/ontology.js";
import { cached } from "../../../../platform/collections.js";
import { RefusedError } from "../../../../platform/errors.js";
import { splitCell } from "../../../../platform/tables/read-data-table.js";
import { readRules } from "../../../../text/load-phrase-table.js";

/** What the grammar asks of the ontology. */
export interface Vocabulary {
  /** How a protocol refers to the concept: by name where that names it alone, or else by code. */
  nameOf(concept: Concept): string;
  isA(concept: Concept, broader: Concept): boolean;
  /** The kinds of a concept that "active" leaves out, as it does latent tuberculosis. */
  dormantKinds(concept: Concept): Concept[];
  /** By ontology/rules/courses.tsv. */
  runs(concept: Concept, course: "event" | "passing" | "lasting" | "maternal"): boolean;
}

function remembering<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => cached(known, key, () => compute(key));
}

export function createVocabulary(ontology: Ontology): Vocabulary {
  const rows = readRules<"course" | "concepts">("courses.tsv");
  const courses = new Map(rows.map(({ course, concepts }) => [course, createKindTest(ontology, splitCell(concepts))]));
  const descendants = remembering(({ id }: Concept) => ontology.conceptSet({ concepts: [id] }));
  const dormant = ontology.conceptSet({
    concepts: splitCell(rows.find(({ course }) => course === "dormant")?.concepts ?? ""),
  }).roots;
  return {
    dormantKinds: (concept) => dormant.filter((kind) => kind !== concept && descendants(concept).has(kind)),
    nameOf: remembering((concept: Concept) => {
      try {
        const [root] = ontology.conceptSet({ concepts: [concept.name], descendants: false }).roots;
        return root === concept ? concept.name : concept.id;
      } catch (error) {
        if (error instanceof RefusedError) return concept.id;
        throw error;
      }
    }),
    isA: (concept, broader) => descendants(broader).has(concept),
    runs: (concept, course) => courses.get(course)?.(concept) === true,
  };
}
