import { phrasesOf, readRules } from "../../text/load-phrase-table.js";
import type { Group } from "../concept.js";

type Scheme = "umls" | "snomed" | "mesh" | "omop" | "obo" | "vocabulary";

const rules = readRules<"scheme" | "group" | "values">("semantic-groups.tsv");

const positions = new Map<string, Map<string, number>>();
for (const [position, { scheme, values }] of rules.entries()) {
  const known = positions.get(scheme) ?? new Map<string, number>();
  for (const value of phrasesOf(values)) known.set(value, position);
  positions.set(scheme, known);
}

/** The group of a concept that has these types, if the table of semantic groups knows any of them. */
export function groupFor(scheme: Scheme, values: Iterable<string>): Group | undefined {
  const known = positions.get(scheme);
  let first = rules.length;
  for (const value of values) first = Math.min(first, known?.get(value) ?? first);
  return first < rules.length ? (rules[first].group as Group) : undefined;
}

/** Parts SNOMED CT's "Blue toe (disorder)" into its name and its semantic tag. */
export function splitSemanticTag(fullName: string): [name: string, tag?: string] {
  const open = fullName.endsWith(")") ? fullName.lastIndexOf(" (") : -1;
  return open < 0 ? [fullName] : [fullName.slice(0, open), fullName.slice(open + 2, -1)];
}
