import type { Group, TermKind } from "../concept.js";
import type { Hierarchy } from "../ontology.js";

/** `narrower` is a term that a source files under a broader concept; `suppressed` is one that must not be tagged. */
export type EntryTermKind = TermKind | "narrower" | "suppressed";

export interface EntryTerm {
  text: string;
  kind: EntryTermKind;
}

/** A concept as one source states it, before it is merged with the same concept from other sources. */
export interface Entry {
  id: string;
  name: string;
  group: Group;
  types: readonly string[];
  /** Other ids that the source gives as equivalent. */
  codes: readonly string[];
  terms: readonly EntryTerm[];
}

/** What one load put in the index. */
export interface SourceSummary {
  /** Loading a source of the same name again replaces it. */
  name: string;
  role: "starter" | "release" | "table";
  version?: string;
  concepts: number;
  terms: number;
  links: number;
  retired: number;
  /** The prefixes of its ids and codes. */
  vocabularies: string[];
  /** Those that it holds whole, if not all: RxNorm has SNOMED CT codes for drugs alone. */
  whole?: string[];
  hierarchies: Hierarchy[];
  /** Counts of what was left out, by reason. */
  skipped: Record<string, number>;
  warnings: string[];
}

/** The id of the entry in a user's table that holds the terms suppressed for every concept. */
export const EVERY_CONCEPT = "LOCAL:*";

/** A link is stored as one number: the row at its far end, times this, plus its hierarchy's position. */
export const HIERARCHY_LIMIT = 256;

// In the store an entry's terms are one text, a line each, led by the letter of their kind.
const LETTERS = { name: "N", synonym: "S", abbreviation: "A", brand: "B", narrower: "<", suppressed: "X" } as const;
const KINDS = Object.fromEntries(Object.entries(LETTERS).map(([kind, letter]) => [letter, kind as EntryTermKind]));

export function packTerm({ text, kind }: EntryTerm): string {
  return `${LETTERS[kind]}${text.includes("\n") ? text.replaceAll("\n", " ") : text}\n`;
}

export function unpackTerms(packed: string): EntryTerm[] {
  const terms: EntryTerm[] = [];
  for (let start = 0; start < packed.length; ) {
    const end = packed.indexOf("\n", start);
    terms.push({ text: packed.slice(start + 1, end), kind: KINDS[packed[start]] });
    start = end + 1;
  }
  return terms;
}
