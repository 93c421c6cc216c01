import { cached } from "../platform/collections.js";
import type { Concept } from "./concept.js";
import type { Ontology } from "./ontology.js";

/** Gives a concept and all that lie above it, nearest first. */
export function createLineage(ontology: Ontology): (concept: Concept) => Concept[] {
  const known = new Map<Concept, Concept[]>();
  return (concept) =>
    cached(known, concept, () => {
      const lineage = new Set([concept]);
      for (const each of lineage) for (const parent of ontology.parents(each)) lineage.add(parent);
      return [...lineage];
    });
}
