import type { Hierarchy } from "../../concept-graph.js";
import { memoizeField } from "../../files/field-table.js";
import type { ReleaseFile } from "../../files/release-file.js";
import type { Row } from "../../files/row.js";
import { scanRows } from "../../files/scan-rows.js";
import { prefixFor } from "../../parse-code.js";
import type { SourceWriter } from "../../store/source-writer.js";
import { rrfShape } from "./scan-atoms.js";

const [FIRST, REL, SECOND, RELA, SAB, SUPPRESS] = [0, 3, 4, 7, 10, 14];

/** By vocabulary, the labels under which the second concept is a product or form of the first. */
const PRODUCT_OF: Record<string, readonly string[]> = {
  RXNORM: [
    "tradename_of",
    "form_of",
    "has_part",
    "has_ingredient",
    "has_ingredients",
    "has_precise_ingredient",
    "consists_of",
    "contains",
  ],
  SNOMED: ["has_active_ingredient", "has_precise_active_ingredient"],
};

/**
 * Links concepts by MRREL or RXNREL, and returns the number of rows. A row says what its second concept is to its
 * first. Each link is also written the other way round, and that row is passed over.
 */
export function scanRelations(
  file: ReleaseFile,
  writer: SourceWriter,
  loadedSources: ReadonlySet<string>,
  rowOf: (row: Row, field: number) => number,
): Promise<number> {
  const labelOf = memoizeField(RELA, (label) => label);
  const sourceOf = memoizeField(SAB, (name) => {
    const vocabulary = prefixFor(name);
    const numbers: Partial<Record<Hierarchy["kind"], number>> = {};
    const hierarchy = (kind: Hierarchy["kind"]) => (numbers[kind] ??= writer.hierarchy(vocabulary, kind));
    return loadedSources.has(name) ? { hierarchy, products: PRODUCT_OF[vocabulary] } : undefined;
  });
  return scanRows(file, rrfShape(16), (row) => {
    const source = sourceOf(row);
    if (!source || row.is(FIRST, "") || !(row.is(SUPPRESS, "N") || row.is(SUPPRESS, ""))) return;
    if (row.is(REL, "PAR")) {
      const kind = row.is(RELA, "inverse_isa") ? "is-a" : "narrower";
      writer.link(rowOf(row, FIRST), rowOf(row, SECOND), source.hierarchy(kind));
    } else if (source.products?.includes(labelOf(row))) {
      writer.link(rowOf(row, SECOND), rowOf(row, FIRST), source.hierarchy("drug"));
    }
  });
}
