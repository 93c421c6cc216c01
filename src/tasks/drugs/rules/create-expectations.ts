import { type Concept, starterId } from "../../../ontology/concept.js";
import type { Ontology } from "../../../ontology/ontology.js";
import { splitCell } from "../../../platform/tables/read-data-table.js";
import type { Grammar } from "./load-grammar.js";

type Known = Concept | null | undefined;

/** Whether a drug is commonly given for a problem (Reason), or commonly causes it (ADE). */
export type Expects = (type: "Reason" | "ADE", drug: Known, problem: Known) => boolean;

export function createExpectations({ effects }: Grammar, ontology: Ontology): Expects {
  // A concept stands in a table row if it, or an ancestor, is named there. Rows are the bits of a number.
  const rowsOf = (column: "drugs" | "treats" | "causes") => {
    const named = new Map<string, bigint>();
    for (const [row, cells] of effects.entries()) {
      for (const id of splitCell(cells[column]).map(starterId))
        named.set(id, (named.get(id) ?? 0n) | (1n << BigInt(row)));
    }
    const known = new Map<Concept, bigint>();
    return function rows(concept: Concept): bigint {
      let bits = known.get(concept);
      if (bits === undefined) {
        // Set first, because a release's hierarchy may hold a cycle.
        known.set(concept, 0n);
        bits = concept.codes.reduce((all, code) => all | (named.get(code) ?? 0n), 0n);
        for (const parent of ontology.parents(concept)) bits |= rows(parent);
        known.set(concept, bits);
      }
      return bits;
    };
  };
  const drugRows = rowsOf("drugs");
  const problemRows = { Reason: rowsOf("treats"), ADE: rowsOf("causes") };
  return (type, drug, problem) => !!drug && !!problem && (drugRows(drug) & problemRows[type](problem)) !== 0n;
}
