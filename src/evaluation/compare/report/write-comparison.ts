import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ResultFolder } from "../../../engine/folder/result-folder.js";
import { jsonFile } from "../../../platform/format-json.js";
import { RefusedError } from "../../../platform/refused-error.js";
import type { Comparison } from "../comparison.js";
import { comparisonPage } from "./comparison-page.js";
import { comparisonTables } from "./comparison-tables.js";
import { drawPlots } from "./draw-plots.js";
import { csvTable, latexTables, markdownTables } from "./format-tables.js";

const FORMAT_VERSION = 1;
const PAGE = "comparison.html";
/** Not every comparison has these, and an earlier one's must not pass for this one's. */
const OCCASIONAL = ["differences.csv", "groups.csv", "f1.svg", "f1-tokens.svg"];

/** Writes the tables, plots and page, and gives the page's path. */
export async function writeComparison(
  comparison: Comparison,
  { folder, onWarning }: { folder: ResultFolder; onWarning: (message: string) => void },
): Promise<string> {
  const plots = await drawPlots(comparison).catch((error) => {
    if (!(error instanceof RefusedError)) throw error;
    onWarning(`the page has no plots. ${error.message}`);
    return [];
  });
  await folder.write(async (open) => {
    for (const table of comparisonTables(comparison)) open(`${table.name}.csv`).write(csvTable(table));
    for (const { name, svg } of plots) open(`${name}.svg`).write(`${svg}\n`);
    open("tables.md").write(markdownTables(comparison));
    open("tables.tex").write(latexTables(comparison));
    open("comparison.json").write(jsonFile({ formatVersion: FORMAT_VERSION, ...comparison }));
    open(PAGE).write(comparisonPage(comparison, plots));
  });
  for (const name of OCCASIONAL)
    if (!folder.written.has(name) && folder.ledger.stateOf(name) === "unchanged") rmSync(join(folder.path, name));
  return join(folder.path, PAGE);
}
