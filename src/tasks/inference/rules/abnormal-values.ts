import { starterId } from "../../../ontology/concept.js";
import { packagePath } from "../../../platform/package.js";
import { readDataTable, splitCell } from "../../../platform/tables/read-data-table.js";

/** A row of ontology/rules/abnormal-values.tsv, which explains it. The condition and tests are ids. */
export interface AbnormalValue {
  condition: string;
  tests: string[];
  side: "high" | "low";
  limits?: { present: number; absent: number };
}

export function readAbnormalValues(): AbnormalValue[] {
  const path = packagePath("ontology", "rules", "abnormal-values.tsv");
  return readDataTable<"condition" | "tests" | "side" | "present" | "absent">(path).map((row) => ({
    condition: starterId(row.condition),
    tests: splitCell(row.tests).map(starterId),
    side: row.side as AbnormalValue["side"],
    limits: row.present ? { present: Number(row.present), absent: Number(row.absent) } : undefined,
  }));
}
