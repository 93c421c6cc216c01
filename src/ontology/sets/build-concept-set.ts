import { resolve } from "node:path";
import { RefusedError } from "../../platform/refused-error.js";
import type { ConceptSet, ConceptSetDefinition } from "../ontology.js";
import type { Store } from "../store/store.js";
import { evaluateExpression, type Scope } from "./evaluate-expression.js";
import { isStarterNamed, type Root } from "./expand.js";
import type { Expression, Reach } from "./expression.js";
import { isEcl, parseEcl } from "./parse-ecl.js";
import { isCodeList, readCodeList } from "./read-code-list.js";

export function buildConceptSet(store: Store, definition: ConceptSetDefinition, folder: string): ConceptSet {
  const { concepts, ifLoaded = [], except = [], descendants = true } = definition;
  const evaluate = (entries: readonly string[], reach: Reach, scope: Omit<Scope, "store">) => {
    const operands = entries.map((entry) => parseEntry(entry, reach, folder));
    return evaluateExpression({ operator: "OR", operands }, { store, ...scope });
  };
  const reach = descendants ? "self and descendants" : "self";
  const roots: Root[] = [];
  const rows = evaluate(concepts, reach, { roots, isWary: true });

  // Where the starter has drawn the set's edge, loading a release must not move it.
  const isCurated = roots.some((root) => isStarterNamed(store, root));
  const leavesOut = isCurated ? (row: number) => store.isStarter(row) && !rows.has(row) : undefined;
  for (const row of evaluate(ifLoaded, reach, { roots, isWary: true, isOptional: true, leavesOut })) rows.add(row);

  const exceptions = evaluate(except, "self and descendants", { isWary: false, isOptional: ifLoaded.length > 0 });
  for (const row of exceptions) rows.delete(row);
  if (rows.size === 0 && concepts.length > 0) throw new RefusedError(`No concept is left of ${concepts.join(", ")}.`);
  return {
    has: (concept) => rows.has(store.rowOf(concept) ?? -1),
    roots: [...new Set(roots.map(({ row }) => store.conceptAt(row)))],
    ids: () => Array.from(rows, (row) => store.idAt(row)).sort(),
    concepts: () => Array.from(rows, (row) => store.conceptAt(row)).sort((a, b) => (a.id < b.id ? -1 : 1)),
  };
}

function parseEntry(entry: string, reach: Reach, folder: string): Expression {
  if (isCodeList(entry)) return readCodeList(resolve(folder, entry));
  return isEcl(entry) ? parseEcl(entry) : { reach, concept: entry };
}
