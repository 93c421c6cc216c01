import type { Concept } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { cached } from "../../platform/cached.js";

/** From a branded pack down to its ingredient, RxNorm takes no more links than this. */
const DEEPEST = 4;

/** In the starter vocabulary and term tables, in RxNorm, and in OMOP. */
const INGREDIENT_TYPES = ["ingredient", "IN", "Ingredient"];

const known = new WeakMap<Concept, Concept[]>();

/** One for an ingredient or its product, several for a combination, and none for a class. */
export function ingredientsOf(drug: Concept, ontology: Ontology): Concept[] {
  const climb = (concept: Concept, depth: number): Concept[] => {
    if (concept.types.some((type) => INGREDIENT_TYPES.includes(type))) return [concept];
    if (concept.types.includes("class") || depth === DEEPEST) return [];
    return ontology.parents(concept).flatMap((parent) => climb(parent, depth + 1));
  };
  // In the order of the name, which is that of the strengths: hydrocodone/acetaminophen 5/325.
  const place = ({ name }: Concept) => drug.name.toLowerCase().indexOf(name.toLowerCase());
  return cached(known, drug, () => [...new Set(climb(drug, 0))].sort((a, b) => place(a) - place(b)));
}
