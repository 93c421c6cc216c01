import { loadWordLists } from "../text/load-phrase-table.js";
import { type Concept, starterId } from "./concept.js";
import type { Ontology } from "./ontology.js";

/**
 * Tests whether a concept is one of some starter concepts or below one, or for a name with = before it, that very concept.
 * It looks upwards, so that no large set is expanded.
 */
export function createKindTest(ontology: Ontology, names: readonly string[]): (concept: Concept | null) => boolean {
  const exact = new Set(names.map(starterId));
  const broad = new Set(names.filter((name) => !name.startsWith("=")).map(starterId));
  const known = new Map<Concept, boolean>();
  function isBelow(concept: Concept): boolean {
    if (!known.has(concept)) {
      // A release may have cycles.
      known.set(concept, false);
      known.set(concept, concept.codes.some((code) => broad.has(code)) || ontology.parents(concept).some(isBelow));
    }
    return known.get(concept) === true;
  }
  return (concept) => concept !== null && (concept.codes.some((code) => exact.has(code)) || isBelow(concept));
}

/** Tests whether a concept says which cancer is meant, as "lung cancer" does and "adenocarcinoma" does not. */
export function createSiteTest(ontology: Ontology): (concept: Concept | null) => boolean {
  const cancers = loadWordLists("cancers.tsv");
  const isCancer = createKindTest(ontology, cancers.phrases("cancer"));
  const isSiteless = createKindTest(ontology, cancers.phrases("no site"));
  return (concept) => isCancer(concept) && !isSiteless(concept);
}
