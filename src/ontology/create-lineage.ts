import { cached } from "../platform/collections.js";
import type { Concept } from "./concept.js";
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
