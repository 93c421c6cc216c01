import type { PrecisionRecall } from "../../../evaluation/precision-recall.js";
import { formatTable, printable } from "../../../platform/tables/format-table.js";
import type { Mode } from "./match-items.js";
import type { CountedScore, Scores } from "./score-items.js";
import type { Miss, RelationScores } from "./score-relations.js";

type Row = [name: string, strict: PrecisionRecall, lenient: PrecisionRecall & Partial<CountedScore>];

function table(title: string, { strict, lenient }: Record<Mode, Scores>, more: Row[] = []): string {
  const rows: Row[] = [
    ...Object.keys(strict.byType).map((type): Row => [type, strict.byType[type], lenient.byType[type]]),
    ...more,
    ["micro", strict.micro, lenient.micro],
    ["macro (by note)", strict.macro, lenient.macro],
  ];
  const figures = ({ precision, recall, f1 }: PrecisionRecall) =>
    [precision, recall, f1].map((each) => each.toFixed(4));
  return formatTable(
    [title, "gold", "strict P", "R", "F1", "lenient P", "R", "F1"],
    rows.map(([name, exact, overlapping]) => {
      const { truePositives, falseNegatives = 0 } = overlapping;
      const gold = truePositives === undefined ? "" : truePositives + falseNegatives;
      return [name, gold, ...figures(exact), ...figures(overlapping)];
    }),
  );
}

export function formatRelationScores({ relations, signature, concepts }: RelationScores): string {
  const tables = [
    table("relation", relations, signature && [["six signature types", signature.strict, signature.lenient]]),
  ];
  if (concepts) tables.push(table("concept", concepts));
  return tables.join("\n\n");
}

export function formatMisses(misses: readonly Miss[]): string {
  return misses
    .map(({ note, kind, type, drug, value, context }) =>
      [note, kind, type, drug, value, context].map(printable).join("\t"),
    )
    .join("\n");
}
