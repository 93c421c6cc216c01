import type { Concept } from "../../ontology/concept.js";
import { findRows, similarRows } from "../../ontology/search-concepts.js";
import { checkCount, RefusedError } from "../../platform/errors.js";
import type { IndexManifest } from "../manifest.js";
import { type OpenStore, openOntology } from "../open-ontology.js";

interface QueryOptions {
  /** By default ./index, or else the starter vocabulary. */
  index?: string;
}

async function query<Result>({ index }: QueryOptions, ask: (opened: OpenStore) => Result): Promise<Result> {
  const opened = await openOntology(index);
  try {
    return ask(opened);
  } finally {
    opened.store.close();
  }
}

/** What an index holds. */
export function ontologyInfo(options: QueryOptions = {}): Promise<IndexManifest> {
  return query(options, ({ manifest }) => manifest);
}

/** Concepts by code, term or words, best first. If there are none, those spelled most like `text`. */
export async function searchOntology(
  text: string,
  options: QueryOptions & { limit?: number } = {},
): Promise<Concept[]> {
  const { limit = 10 } = options;
  if (!text.trim()) throw new RefusedError("There is nothing to search for.");
  checkCount("limit", limit);
  return query(options, ({ store }) => {
    const rows = findRows(store, text, limit);
    return (rows.length > 0 ? rows : similarRows(store, text, limit)).map((row) => store.conceptAt(row));
  });
}

/** The members of the concept set that a protocol would get from these entries, sorted by id. */
export function listDescendants(
  concepts: string | readonly string[],
  options: QueryOptions & { except?: readonly string[] } = {},
): Promise<Concept[]> {
  return query(options, ({ store }) =>
    store.conceptSet({ concepts: [concepts].flat(), except: options.except }).concepts(),
  );
}
