import { packagePath } from "../../../platform/package.js";
import { readDataTable, splitCell } from "../../../platform/tables/read-data-table.js";

const STEM_LENGTH = 5;

const rows = readDataTable<"words">(packagePath("ontology", "rules", "vague-words.tsv"));
const VAGUE = new Set(rows.flatMap(({ words }) => splitCell(words)));

/** How each telling word of a name begins, so that "infarc" is "infarction". A code has no such word. */
export function stemsOf(name: string): string[] {
  const words = name.toLowerCase().match(/(?<![\p{L}\d])\p{L}{3,}(?![\p{L}\d])/gu) ?? [];
  return words.filter((word) => !VAGUE.has(word)).map((word) => word.replace(/s$/, "").slice(0, STEM_LENGTH));
}
