import type { Concept, TermKind } from "./concept.js";

/** A term as the lexicon compiles it. `row` is its concept's number within one built index, and no lasting id. */
export interface Term {
  text: string;
  row: number;
  kind: TermKind;
  /** From the starter vocabulary or a user's table, and so trusted over a release's term of the same spelling. */
  curated: boolean;
}

/** A concept set as a protocol states it. An entry is a name, a code, an ECL expression, or a code list's path. */
export interface ConceptSetDefinition {
  concepts: readonly string[];
  /** Entries that count only where their source is loaded, such as `SNOMED:22298006`. */
  ifLoaded?: readonly string[];
  /** Taken out, with their descendants. */
  except?: readonly string[];
  /** True unless given. */
  descendants?: boolean;
}

export interface ConceptSet {
  has(concept: Concept): boolean;
  /** What the entries themselves name, before expansion. */
  roots: readonly Concept[];
  /** The id of every member, sorted. */
  ids(): readonly string[];
  /** Every member, sorted by id. */
  concepts(): Concept[];
}

/** A built ontology, open read-only. */
export interface Ontology {
  /** The releases and tables that are loaded beside the starter vocabulary. */
  readonly sourceNames: readonly string[];
  /** Cached: a row always gives the same object. */
  conceptAt(row: number): Concept;
  /** By any of its codes. */
  conceptById(id: string): Concept | undefined;
  /** By is-a and drug-class links. A combination drug's parents are its ingredients. */
  parents(concept: Concept): Concept[];
  /** Refuses an unknown or retired entry. Paths are relative to `folder`. */
  conceptSet(definition: ConceptSetDefinition, folder?: string): ConceptSet;
  terms(): Iterable<Term>;
}
