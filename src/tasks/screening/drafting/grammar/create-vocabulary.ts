import { type Concept, starterId } from "../../../../ontology/concept.js";
import { createKindTest } from "../../../../ontology/hierarchy.js";
import type { ConceptSet, Ontology } from "../../../../ontology/ontology.js";
import { cached } from "../../../../platform/collections.js";
import { RefusedError } from "../../../../platform/errors.js";
import { splitCell } from "../../../../platform/tables/read-data-table.js";
import { readRules } from "../../../../text/load-phrase-table.js";

type Usage = "means" | "except" | "requires";

export type Vocabulary = ReturnType<typeof createVocabulary>;

/** What the grammar asks of the ontology. */
export function createVocabulary(ontology: Ontology) {
  const rows = readRules<"course" | "concepts">("courses.tsv");
  const courses = new Map(rows.map(({ course, concepts }) => [course, createKindTest(ontology, splitCell(concepts))]));
  const [sets, names] = [new Map<Concept, ConceptSet>(), new Map<Concept, string>()];
  const isA = (concept: Concept, broader: Concept): boolean =>
    cached(sets, broader, () => ontology.conceptSet({ concepts: [broader.id] })).has(concept);
  const dormant = splitCell(rows.find(({ course }) => course === "dormant")?.concepts ?? "");
  const dormantRoots = ontology.conceptSet({ concepts: dormant }).roots;
  const rootNamed = (name: string) =>
    unlessRefused(() => ontology.conceptSet({ concepts: [name], descendants: false }))?.roots[0];
  const isNamedAlone = (concept: Concept) => rootNamed(concept.name) === concept;
  const usage = readRules<"concept" | Usage>("criteria-concepts.tsv");
  const named = (cell: string) => splitCell(cell).flatMap((name) => ontology.conceptById(starterId(name)) ?? []);
  const listed = (concept: Concept, column: Usage) =>
    usage.flatMap((row) => (concept.codes.includes(starterId(row.concept)) ? named(row[column]) : []));
  const isAnyOf = (concept: Concept, cell: string) => named(cell).some((broader) => isA(concept, broader));
  return {
    isA,
    alcoholIntake: named("alcohol intake").at(0),
    /** The concepts that a criterion means by this one. */
    meaningsOf: (concept: Concept) => (listed(concept, "means").length > 0 ? listed(concept, "means") : [concept]),
    /** The kinds of a concept that a criterion seldom means, as aspirin is among the NSAIDs. */
    seldomMeant: (concept: Concept) => listed(concept, "except"),
    /** Whether a treatment may be said to be required, by this condition if one is given. */
    mayBeRequired: (treatment: Concept, by?: Concept) =>
      usage.some((row) => isAnyOf(treatment, row.requires) && (!by || isAnyOf(by, row.concept))),
    isCancer: (concept: Concept) => isAnyOf(concept, "malignant neoplasm"),
    isOfEye: (concept: Concept) => isAnyOf(concept, "eye disease"),
    /** Whether a table lists these very words for the concept. */
    isTermOf: (text: string, concept: Concept) => rootNamed(text) === concept,
    /** How a protocol refers to the concept: by name where that names it alone, or else by code. */
    nameOf: (concept: Concept) => cached(names, concept, () => (isNamedAlone(concept) ? concept.name : concept.id)),
    /** The kinds of a concept that "active" leaves out, as it does latent tuberculosis. */
    dormantKinds: (concept: Concept) => dormantRoots.filter((kind) => kind !== concept && isA(kind, concept)),
    /** Whether ontology/rules/courses.tsv gives the concept this course. */
    hasCourse: (concept: Concept, course: "event" | "passing" | "lasting" | "dormant" | "maternal") =>
      courses.get(course)?.(concept) === true,
  };
}

export function unlessRefused<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
  }
}
