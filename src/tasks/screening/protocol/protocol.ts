import type { Status, Subject } from "../../../mapper/mention.js";
import type { Concept } from "../../../ontology/concept.js";
import type { ConceptSet, Ontology } from "../../../ontology/ontology.js";
import type { Duration } from "../../../text/day.js";
import type { PhraseTable } from "../../../text/phrase-table.js";
import type { DrugKinds } from "../../../timeline/drug-kinds.js";
import type { Interval } from "../interval.js";
import type { Answer } from "../verdict.js";

export interface NamedSet extends ConceptSet {
  name: string;
  /** Whether the concept is broader than one of the roots: "diabetes" for type 2 diabetes. */
  isBroader(concept: Concept): boolean;
  /** Whether one concept is a kind of another: atorvastatin of statin. */
  isNarrower(concept: Concept, than: Concept): boolean;
  /** Whether denying these concepts denies every root. */
  isDeniedBy(concepts: readonly Concept[]): boolean;
}

export interface Neighbour {
  set: NamedSet;
  phrases?: PhraseTable<Concept>;
}

export interface Neighbours {
  near?: Neighbour;
  notNear?: Neighbour;
}

export interface MentionRule extends Neighbours {
  kind: "mention";
  set: NamedSet;
  subject: readonly Subject[];
  status?: readonly Status[];
  current: boolean;
  within?: Duration;
  happenedWithin?: Duration;
  despiteDenials: boolean;
}

export interface MedicationRule extends Neighbours {
  kind: "medication";
  set: NamedSet;
  count: number;
  within?: Duration;
  kinds: DrugKinds;
}

export interface AllergyRule {
  kind: "allergy";
  set: NamedSet;
}

export interface MeasurementRule {
  kind: "measurement";
  set: NamedSet;
  /** In the test's standard unit, or in multiples of `relativeTo`. */
  range: Interval;
  /** The limits as the protocol wrote them, where they are the names of levels. */
  levels?: string;
  /** The upper or lower limit of normal. */
  relativeTo?: "high" | "low";
  /** The cancer whose stage is meant, and a test for any cancer that has a site. */
  of?: { set: NamedSet; isSited(concept: Concept): boolean };
  /** Findings, such as a distant metastasis, that put a stage at `top` whatever an earlier note said. */
  raisedBy?: { has(concept: Concept): boolean; top: number };
  /** Judge by the note's own reference range or wording, and by `range` only where it has neither. */
  abnormal?: "high" | "low";
  which: "latest" | "any" | "all";
  within?: Duration;
}

export interface ResultRule {
  kind: "result";
  set: NamedSet;
  is: "positive" | "negative";
  variant?: readonly string[];
  within?: Duration;
}

/** A leaf that no rule can decide. It is open until a model answers it. */
export interface QuestionRule {
  kind: "question";
  question: string;
  /** A model reads the sentences that hold these, or with none the whole record. */
  sets: NamedSet[];
}

export type Rule = { default?: "met" | "not met" } & (
  | MentionRule
  | MedicationRule
  | AllergyRule
  | MeasurementRule
  | ResultRule
  | QuestionRule
  | { kind: "age"; range: Interval }
  | { kind: "sex"; sex: "female" | "male" }
  | { kind: "not"; rule: Rule }
  | { kind: "atLeast"; count: number; rules: Rule[] }
  | { kind: "newest"; rules: Rule[] }
);

/** The rules inside one that join or negate no others, in the protocol's order. */
export const leavesOf = (rule: Rule): Rule[] =>
  "rules" in rule ? rule.rules.flatMap(leavesOf) : "rule" in rule ? leavesOf(rule.rule) : [rule];

export interface Criterion {
  id: string;
  kind: "inclusion" | "exclusion";
  /** The trial's own wording. */
  text?: string;
  question: string;
  /** False for a drafted criterion, which makes nobody ineligible until a person has checked it. */
  reviewed: boolean;
  /** Never in a chart, like consent: it is neither ranked nor sent to a model. */
  atVisit: boolean;
  /** Sentences with the verdict that they should get, which `protocol check` runs. */
  examples: { note: string; verdict: Answer }[];
  /** "Yes" to the question means `not met`. */
  inverted: boolean;
  /** The verdict when the record is silent. */
  default?: "met" | "not met";
  /** The sentences that hold these make the summary that a model reads. */
  sets: NamedSet[];
  rule?: Rule;
}

export interface Protocol {
  name: string;
  hash: string;
  now: "as-of" | "newest record" | "automatic";
  criteria: Criterion[];
  /** The one in which its concepts were looked up. */
  ontology: Ontology;
  conceptSets: Map<string, NamedSet>;
  /** The phrases that the protocol defines itself. */
  terms?: PhraseTable<Concept>;
}
