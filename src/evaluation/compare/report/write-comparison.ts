import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ResultFolder } from "../../../engine/folder/result-folder.js";
import { type Html, html } from "../../../engine/pages/html.js";
import { htmlPage } from "../../../engine/pages/html-page.js";
import { RefusedError } from "../../../platform/errors.js";
import { jsonFile } from "../../../platform/json.js";
import type { Comparison } from "../comparison.js";
import { drawPlots, type Plot } from "./draw-plots.js";
import {
  cellText,
  comparisonCautions,
  comparisonTables,
  csvTable,
  describeMethod,
  isNumeric,
  latexTables,
  markdownTables,
  type Table,
} from "./format-tables.js";

const STYLE = `
.plots { display: flex; flex-wrap: wrap; gap: 1rem; }
.plots figure { flex: 1 1 26rem; margin: 0; }
.plots figcaption { font-weight: 600; }
.plots svg { max-width: 100%; height: auto; }
td.number { white-space: nowrap; }
`;

function tableSection(table: Table): Html {
  const align = (at: number) => (isNumeric(table, at) ? "number" : "");
  const cell = (value: Table["rows"][0][0], at: number) => {
    const [, main, interval] = (typeof value === "object" && /^(\S+) (.+)$/.exec(cellText(value))) || [];
    return html`<td class="${align(at)}">${interval ? html`${main} <span class="quiet">${interval}</span>` : cellText(value)}</td>`;
  };
  return html`<h2>${table.title}</h2>
<div class="card scroll" tabindex="0" role="region" aria-label="${table.title}"><table>
<thead><tr>${table.header.map((name, at) => html`<th scope="col" class="${align(at)}">${name}</th>`)}</tr></thead>
<tbody>${table.rows.map((row) => html`<tr>${row.map(cell)}</tr>\n`)}</tbody>
</table></div>`;
}

function comparisonPage(comparison: Comparison, plots: readonly Plot[]): string {
  const figures = plots.map(
    ({ title, svg }) => html`<figure class="card"><figcaption>${title}</figcaption>${{ markup: svg }}</figure>`,
  );
  const body = html`<p class="quiet">${describeMethod(comparison)}</p>
${comparisonCautions(comparison).map((caution) => html`<p class="notice">${caution}</p>`)}
<div class="plots">${figures}</div>
${comparisonTables(comparison).map(tableSection)}`;
  return htmlPage({ title: comparison.title, body, style: STYLE, withoutText: true });
}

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
