import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { IndexManifest } from "../indexing/manifest.js";
import type { ConceptSet, Ontology } from "../ontology/ontology.js";

/** The ids in each concept set, by the set's name. */
export type Expansions = Record<string, readonly string[]>;

const CONCEPTS_NAMED = 5;

export function expand(conceptSets: ReadonlyMap<string, ConceptSet>): Expansions {
  return Object.fromEntries(Array.from(conceptSets, ([name, set]) => [name, set.ids()]));
}

/** What the last run into a folder was made with, if its manifest can be read. */
export function earlierManifest(out: string): { conceptSets?: Expansions; index?: Partial<IndexManifest> } | undefined {
  try {
    return JSON.parse(readFileSync(join(out, "manifest.json"), "utf8"));
  } catch {
    return undefined;
  }
}

/** A line for each concept set that differs. A concept that only changed its id, by merging with a release's, is the same. */
export function describeChanges(before: Expansions, after: Expansions, ontology: Ontology): string[] {
  const currentId = (id: string): string => ontology.conceptById(id)?.id ?? id;
  const listed = (verb: string, ids: string[]): string[] => {
    const names = ids.slice(0, CONCEPTS_NAMED).map((id) => ontology.conceptById(id)?.name ?? id);
    return ids.length > 0
      ? [`${verb} ${ids.length} (${names.join(", ")}${ids.length > names.length ? ", ..." : ""})`]
      : [];
  };
  return Object.keys({ ...before, ...after }).flatMap((name) => {
    if (!Object.hasOwn(before, name)) return `concept set "${name}" is new`;
    if (!Object.hasOwn(after, name)) return `concept set "${name}" is gone`;
    const now = new Set(after[name]);
    const then = new Set(before[name].map((id) => (now.has(id) ? id : currentId(id))));
    const changes = [
      ...listed(
        "gained",
        after[name].filter((id) => !then.has(id)),
      ),
      ...listed(
        "lost",
        [...then].filter((id) => !now.has(id)),
      ),
    ];
    return changes.length > 0 ? `concept set "${name}" ${changes.join(" and ")}` : [];
  });
}
