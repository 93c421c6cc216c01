import { nameKey } from "../hashes.js";
import { reachable } from "../hierarchy.js";
import type { ConceptGraph, Hierarchy, Link } from "../ontology.js";
import { prefixOf } from "../parse-code.js";

interface Walk {
  /** The hierarchies in which the walk may begin. Drug and curated links are followed whatever this says. */
  beginsIn(hierarchy: Hierarchy): boolean;
  /** A concept left out is neither taken nor walked through. */
  leavesOut?(row: number): boolean;
  /** Asked of each concept reached by a link that is looser than is-a. */
  trusts?(row: number): boolean;
}

/**
 * Adds the descendants of `roots` to `found`. Sources disagree, so a path that hopped between their hierarchies
 * would soon leave the subject: each is walked by itself.
 */
function descend(graph: ConceptGraph, roots: Iterable<number>, walk: Walk, found = new Set<number>()): Set<number> {
  const seen = new Map<Hierarchy | undefined, Set<number>>();
  const pending = Array.from(roots, (row): { row: number; within?: Hierarchy } => ({ row }));
  for (let step = pending.pop(); step; step = pending.pop()) {
    const { within } = step;
    const links = graph.links(step.row, "children");
    const shadowed = within ? undefined : belowLeftOut(graph, links, walk);
    for (const { row, hierarchy } of links) {
      const { kind } = hierarchy;
      const isShared = kind === "drug" || kind === "curated";
      if (!isShared && !(within ? within === hierarchy && kind !== "tree" : walk.beginsIn(hierarchy))) continue;
      const next = isShared ? (within ?? hierarchy) : hierarchy;
      const visited = seen.get(next) ?? new Set();
      if (visited.has(row) || walk.leavesOut?.(row) || (kind === "tree" && shadowed?.has(row))) continue;
      if ((kind === "tree" || kind === "narrower") && walk.trusts?.(row) === false) continue;
      seen.set(next, visited.add(row));
      found.add(row);
      pending.push({ row, within: next });
    }
  }
  return found;
}

// Tree links jump straight to every descendant, past any concept that is left out.
function belowLeftOut(graph: ConceptGraph, links: readonly Link[], { leavesOut }: Walk): Set<number> {
  const inTree = ({ hierarchy }: Link) => hierarchy.kind === "tree";
  const leftOut = links.filter((link) => inTree(link) && leavesOut?.(link.row));
  return new Set(leftOut.flatMap(({ row }) => graph.links(row, "children").filter(inTree)).map(({ row }) => row));
}

/** What one name or code stands for. */
export interface Root {
  row: number;
  /** The prefix of the code that named it. Absent for a name. */
  vocabulary?: string;
}

export function isStarterNamed(graph: ConceptGraph, { row, vocabulary = "STARTER" }: Root): boolean {
  return vocabulary === "STARTER" && graph.isStarter(row);
}

/** The rows given and their descendants by the starter's and the user's links alone. */
export function curatedClosure(
  graph: ConceptGraph,
  rows: readonly number[],
  admits?: (row: number) => boolean,
): Set<number> {
  const isFollowed = ({ row, hierarchy }: Link) => hierarchy.kind === "curated" && admits?.(row) !== false;
  const childrenOf = (parent: number) => graph.links(parent, "children").filter(isFollowed);
  return reachable(rows, (parent) => childrenOf(parent).map(({ row }) => row));
}

/** Adds to a curated set what releases put below its members, but only concepts that the starter does not know. */
export function withReleaseDescendants(
  graph: ConceptGraph,
  curated: ReadonlySet<number>,
  { checksNames }: { checksNames: boolean },
): Set<number> {
  const found = new Set(curated);
  if (graph.sources.length === 1) return found;
  // Members are left out too, because each is walked from in its turn.
  const leavesOut = (row: number) => graph.isStarter(row) || curated.has(row);
  for (const member of curated) {
    const trusts = checksNames ? (row: number) => isNamedAfter(graph, row, member) : undefined;
    descend(graph, [member], { beginsIn: () => true, leavesOut, trusts }, found);
  }
  return found;
}

// A tree link is not is-a: MeSH puts cysts under neoplasms. It is trusted where the child's name ends in the
// ancestor's, as in "Anterior Wall Myocardial Infarction".
function isNamedAfter(graph: ConceptGraph, row: number, ancestor: number): boolean {
  const names = new Set(graph.namesAt(ancestor).map(nameKey));
  const words = graph.conceptAt(row).name.split(",")[0].split(" ");
  return words.some((_, at) => names.has(nameKey(words.slice(at).join(" "))));
}

/**
 * The roots and their descendants by every source. A source's code follows that source's hierarchy, and a CUI or a
 * name follows all. Starter concepts that carry a member's code without having merged with it are members too.
 */
export function releaseDescendants(
  graph: ConceptGraph,
  roots: readonly Root[],
  leavesOut?: (row: number) => boolean,
): Set<number> {
  const rows = roots.map(({ row }) => row);
  const own = graph.hierarchies.filter(({ vocabulary }) => vocabulary === roots[0].vocabulary);
  const beginsIn = (hierarchy: Hierarchy) => own.length === 0 || own.includes(hierarchy);
  const found = descend(graph, rows, { beginsIn, leavesOut }, new Set(rows));
  const filed = [...found].flatMap((row) => graph.carriersOf(row));
  for (const row of curatedClosure(graph, filed)) found.add(row);
  return found;
}

/** Adds the starter's kinds of these concepts that a list could not have named, as they have no code in its vocabulary. */
export function withUncoded(graph: ConceptGraph, rows: readonly number[], vocabulary: string): Set<number> {
  const isUncoded = (row: number) => !graph.conceptAt(row).codes.some((code) => prefixOf(code) === vocabulary);
  return curatedClosure(graph, rows, isUncoded);
}
