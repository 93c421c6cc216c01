import type { Concept, Group } from "../../ontology/concept.js";

export const CONCEPT_TYPES = ["disease", "chemical"] as const;

export type ConceptType = (typeof CONCEPT_TYPES)[number];

const TREE_NUMBER = /^[A-NVZ]\d\d(?:\.|$)/;
/** Enzymes, proteins and classes of action, which the corpora do not count as chemicals. */
const UNANNOTATED = /^(?:D08|D12\.776|D27)/;
const BY_GROUP: Partial<Record<Group, ConceptType>> = { disorder: "disease", finding: "disease", drug: "chemical" };

/** What a PubTator corpus would call a MeSH concept: by its place in the trees, or its group where it has none. */
export function meshType({ types, group }: Concept): ConceptType | undefined {
  const places = types.filter((type) => TREE_NUMBER.test(type));
  if (places.length === 0) return BY_GROUP[group];
  if (places.some((place) => /^(?:C|F03)/.test(place))) return "disease";
  const isChemical = places.some((place) => place.startsWith("D")) && !places.some((place) => UNANNOTATED.test(place));
  return isChemical ? "chemical" : undefined;
}
