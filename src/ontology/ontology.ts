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

/** One family of links within a source. A walk stays inside the family in which it began. */
export interface Hierarchy {
  /** The id prefix of the vocabulary that states the links. */
  vocabulary: string;
  /**
   * `is-a` is strict. `drug` leads from a class to its members or from an ingredient to its products, and `curated`
   * is the starter's or a user's is-a; both are followed from any family. `narrower` is looser than is-a, and so
   * is `tree`, which is stored with every ancestor spelled out and therefore followed for one step only.
   */
  kind: "is-a" | "drug" | "curated" | "narrower" | "tree";
}

export type Direction = "children" | "parents";

export interface Link {
  row: number;
  hierarchy: Hierarchy;
}

/** One source, as a search reads it. */
interface SearchedSource {
  /** The row after its last. */
  readonly end: number;
  termsAt(row: number): { text: string }[];
  named(text: string): { row: number }[];
  rowsHolding(words: readonly string[], limit: number): number[];
}

/** An index's concepts by row, and the links between them: all that searches and concept sets know of the store. */
export interface ConceptGraph {
  /** The starter first. */
  readonly sources: readonly SearchedSource[];
  readonly hierarchies: readonly Hierarchy[];
  conceptAt(row: number): Concept;
  idAt(row: number): string;
  rowOf(concept: Concept): number | undefined;
  /** The row that stands for a merged concept, given any of its rows. */
  headOf(row: number): number;
  isStarter(row: number): boolean;
  /** Its terms but for abbreviations. A starter concept gives only the starter's own. */
  namesAt(row: number): string[];
  links(row: number, direction: Direction): Link[];
  /** The starter concepts that carry this concept's code without having merged with it. */
  carriersOf(row: number): readonly number[];
  rowsWithCode(code: string): number[];
  /** The starter and users' tables are asked before releases, and names before other terms. */
  rowsNamed(name: string): number[];
  /** Whether some source holds all of a vocabulary. */
  holdsWhole(prefix: string): boolean;
  /** Undefined unless the code is retired. */
  successorsOf(code: string): number[] | undefined;
}
