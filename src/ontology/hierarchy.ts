import { cached } from "../platform/collections.js";
import { loadWordLists } from "../text/load-phrase-table.js";
import { type Concept, starterId } from "./concept.js";
import type { Ontology } from "./ontology.js";

/** `starts` and all that lie within `steps` links of them, nearest first. Each comes once, as a release may have cycles. */
export function reachable<Node>(starts: Iterable<Node>, linked: (node: Node) => Node[], steps = Infinity): Set<Node> {
  const found = new Set(starts);
  let level = [...found];
  for (let step = 0; step < steps && level.length > 0; step++) {
    level = [...new Set(level.flatMap((node) => linked(node)))].filter((node) => !found.has(node));
    for (const node of level) found.add(node);
  }
  return found;
}

/** Gives a concept and its ancestors up to `steps` links away, nearest first. */
export function createLineage(ontology: Ontology, steps?: number): (concept: Concept) => Concept[] {
  const known = new Map<Concept, Concept[]>();
  const parentsOf = (concept: Concept) => ontology.parents(concept);
  return (concept) => cached(known, concept, () => [...reachable([concept], parentsOf, steps)]);
}

/**
 * Tests whether a concept is one of the named starter concepts or below one. `=name` stands for that concept alone.
 * It looks upwards, so that no large set is expanded.
 */
export function createKindTest(ontology: Ontology, names: readonly string[]): (concept: Concept | null) => boolean {
  const exact = new Set(names.map(starterId));
  const broad = new Set(names.filter((name) => !name.startsWith("=")).map(starterId));
  const lineageOf = createLineage(ontology);
  const isIn = (ids: ReadonlySet<string>, { codes }: Concept) => codes.some((code) => ids.has(code));
  const known = new Map<Concept, boolean>();
  const isKind = (concept: Concept) => isIn(exact, concept) || lineageOf(concept).some((each) => isIn(broad, each));
  return (concept) => concept !== null && cached(known, concept, () => isKind(concept));
}

/** Tests whether a concept says which cancer is meant, as "lung cancer" does and "adenocarcinoma" does not. */
export function createSiteTest(ontology: Ontology): (concept: Concept | null) => boolean {
  const cancers = loadWordLists("cancers.tsv");
  const isCancer = createKindTest(ontology, cancers.phrases("cancer"));
  const isSiteless = createKindTest(ontology, cancers.phrases("no site"));
  return (concept) => isCancer(concept) && !isSiteless(concept);
}
