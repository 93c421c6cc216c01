import { linesOf, readText } from "../../platform/files/read-text.js";
import { RefusedError } from "../../platform/refused-error.js";

export const CONTEXT_ATTRIBUTES = ["negated", "historical", "hypothetical", "not the patient"] as const;

export type ContextLabels = Record<(typeof CONTEXT_ATTRIBUTES)[number], boolean>;

export interface LabelledCondition {
  line: number;
  condition: string;
  sentence: string;
  labels: ContextLabels;
}

/** Reads the test kit of NegEx and ConText: tab-separated with a header, and no quoting. */
export async function readNegexKit(path: string): Promise<LabelledCondition[]> {
  const conditions: LabelledCondition[] = [];
  for (const [position, row] of linesOf(readText(path)).entries()) {
    if (position === 0 || !row.trim()) continue;
    const [, condition, sentence, ...cells] = row.split("\t");
    const [negation, temporality, experiencer] = cells.map((cell) => cell.trim().toLowerCase());
    if (!experiencer || !/^(negated|affirmed|possible)$/.test(negation)) {
      throw new RefusedError(
        `${path}, line ${position + 1}: expected a number, condition, sentence, negation, temporality and experiencer, with tabs between.`,
      );
    }
    const labels = {
      negated: negation === "negated",
      historical: temporality === "historical",
      hypothetical: temporality === "not particular" || temporality === "hypothetical",
      "not the patient": experiencer !== "patient",
    };
    conditions.push({ line: position + 1, condition, sentence, labels });
  }
  if (conditions.length === 0) throw new RefusedError(`${path} holds no labelled sentences.`);
  return conditions;
}
