import { RefusedError } from "../platform/errors.js";

export const GROUPS = ["disorder", "finding", "procedure", "drug", "lab", "anatomy", "organism", "other"] as const;

/** `drug` takes in supplements and other chemicals; `lab` takes in vital signs. */
export type Group = (typeof GROUPS)[number];

/** One meaning, merged over the sources that share it. */
export interface Concept {
  /** `SOURCE:code`. */
  id: string;
  /** Every id known for it, `id` among them. */
  codes: readonly string[];
  name: string;
  group: Group;
  /** UMLS type ids ("T121"), SNOMED CT tags, or a term table's `type` ("class", "ingredient"). */
  types: readonly string[];
}

/** What a drug may be given for, or may cause. */
export const isProblem = ({ group }: Pick<Concept, "group">): boolean => group === "disorder" || group === "finding";

/** Among the `types` of a concept that OMOP calls standard. */
export const OMOP_STANDARD = "OMOP standard";

export const TERM_KINDS = ["name", "synonym", "abbreviation", "brand"] as const;

export type TermKind = (typeof TERM_KINDS)[number];

/** The id that a concept of the starter vocabulary has, and keeps among its `codes` when merged with a release's. */
export function starterId(name: string): string {
  return `STARTER:${name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "")}`;
}

/** Refuses a group that a user has misspelled, which would otherwise select nothing. */
export function checkGroups(groups: readonly Group[] = []): void {
  const unknown = groups.find((group) => !GROUPS.includes(group));
  if (unknown === undefined) return;
  throw new RefusedError(`There is no group "${unknown}". Choose from: ${GROUPS.join(", ")}.`);
}
