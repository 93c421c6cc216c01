import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Row } from "../../engine/task.js";
import type { Span } from "../../text/span.js";
import type { Reading, RelationType } from "./relation.js";

const DRUG = "Drug";

/** Its rows are the drugs, and the values with their drugs as targets. */
export const relationEncoding = spanEncoding({ field: "type", anchor: DRUG });

export function drugRow(drug: Span): Row {
  return { value: DRUG, spans: [drug], fields: { type: DRUG }, source: "rules" };
}

export function relationRow({ type, drug, value }: { type: string; drug: Span; value: Span }): Row {
  return { value: type, spans: [value], target: drug, fields: { type }, source: "rules" };
}

export function readingOf(rows: readonly Row[]): Reading {
  return {
    drugs: rows.flatMap(({ target, spans }) => (target ? [] : spans)),
    relations: rows.flatMap(({ target: drug, spans: [value], fields }) =>
      drug ? { type: fields?.type as RelationType, drug, value, decidedBy: "encoder" as const } : [],
    ),
  };
}
