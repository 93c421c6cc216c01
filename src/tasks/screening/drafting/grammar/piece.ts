import type { Concept } from "../../../../ontology/concept.js";
import { createKindTest } from "../../../../ontology/hierarchy.js";
import type { ConceptSet, Ontology } from "../../../../ontology/ontology.js";
import { cached } from "../../../../platform/collections.js";
import { RefusedError } from "../../../../platform/errors.js";
import { splitCell } from "../../../../platform/tables/read-data-table.js";
import type { Duration, TimeUnit } from "../../../../text/day.js";
import { readRules } from "../../../../text/load-phrase-table.js";
import type { Span } from "../../../../text/span.js";

/** A rule as a protocol's YAML holds it. */
export type WrittenRule = Record<string, unknown>;

export type Kind = "inclusion" | "exclusion";

export interface Amount {
  value: number;
  unit?: string;
  time?: TimeUnit;
}

export type Limits = Partial<Record<"min" | "max" | "above" | "below", Amount>>;

/** A stretch of a criterion, with its role: one of ontology/rules/criteria.tsv, or one that the grammar gives. */
export interface Piece extends Span {
  role: string;
  /** Any of these. */
  concepts?: Concept[];
  except?: Concept[];
  amount?: Amount;
  limits?: Limits;
  /** The words say that the amount is an age. */
  isAge?: boolean;
  window?: Duration;
  rule?: WrittenRule;
}

export const conceptsOf = (pieces: readonly Piece[]): Concept[] => [
  ...new Set(pieces.flatMap(({ concepts = [] }) => concepts)),
];

/** Undefined if any part is, since a rule with a part missing means something else. */
export function joinRules(join: "any" | "all", parts: readonly (WrittenRule | undefined)[]): WrittenRule | undefined {
  if (parts.length === 0 || parts.includes(undefined)) return undefined;
  const flat: WrittenRule[] = parts.flatMap(
    (part) => (part?.[join] as WrittenRule[] | undefined) ?? [part as WrittenRule],
  );
  const distinct = [...new Map(flat.map((part) => [JSON.stringify(part), part])).values()];
  return distinct.length === 1 ? distinct[0] : { [join]: distinct };
}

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
  const isNamedAlone = (concept: Concept) =>
    unlessRefused(() => ontology.conceptSet({ concepts: [concept.name], descendants: false }))?.roots[0] === concept;
  return {
    isA,
    /** How a protocol refers to the concept: by name where that names it alone, or else by code. */
    nameOf: (concept: Concept) => cached(names, concept, () => (isNamedAlone(concept) ? concept.name : concept.id)),
    /** The kinds of a concept that "active" leaves out, as it does latent tuberculosis. */
    dormantKinds: (concept: Concept) => dormantRoots.filter((kind) => kind !== concept && isA(kind, concept)),
    /** Whether ontology/rules/courses.tsv gives the concept this course. */
    hasCourse: (concept: Concept, course: "event" | "passing" | "lasting" | "maternal") =>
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
