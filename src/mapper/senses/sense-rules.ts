import { packagePath } from "../../platform/package.js";
import { readDataTable, splitCell } from "../../platform/tables/read-data-table.js";

export const PLACES = ["before", "after", "near"] as const;

export type Place = (typeof PLACES)[number];

/** A row of ontology/rules/senses.tsv, which explains the columns. */
export interface SenseRule extends Record<Place | "sections" | "default", string[]> {
  sense: string;
}

/** The rules of each form, with the named lists of sense-cues.tsv written out. */
export function readSenseRules(table = "senses.tsv"): Map<string, SenseRule[]> {
  const lists = new Map(
    readDataTable<"list" | "cues">(packagePath("ontology", "rules", "sense-cues.tsv")).map((row) => [
      row.list,
      row.cues,
    ]),
  );
  const expand = (cell: string): string[] =>
    splitCell(cell).flatMap((cue) => (lists.has(cue) ? expand(lists.get(cue) ?? "") : cue));
  const rules = new Map<string, SenseRule[]>();
  for (const row of readDataTable<"forms" | keyof SenseRule>(packagePath("ontology", "rules", table))) {
    const rule = {
      sense: row.sense,
      default: splitCell(row.default),
      before: expand(row.before),
      after: expand(row.after),
      near: expand(row.near),
      sections: expand(row.sections),
    };
    for (const form of splitCell(row.forms)) rules.set(form, [...(rules.get(form) ?? []), rule]);
  }
  return rules;
}
